# stylesteer run mine --cores all --configfile examples/plugin/config.yaml
plugins: [my_method.py]
methods:
  my-mask: {mask: {ranking: effect-size}}
  my-vector: {every-layer: {strength: 0.1}}
tables:
  mine: [prompt, my-mask, my-vector]
