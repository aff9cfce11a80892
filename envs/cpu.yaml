# For `snakemake --sdm conda`, at the versions of requirements.txt. Jobs get stylesteer itself from
# the Snakemake that starts them.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pytorch-cpu=2.13.0 # pip's build for Linux brings gigabytes of CUDA.
  - pip
  - pip:
      - accelerate==1.16.0
      - datasets==5.2.0
      - evaluate==0.4.6
      - faiss-cpu==1.16.1
      - filelock==4.7.0
      - huggingface-hub==2.8.0
      - jinja2==3.1.6
      - markdown-it-py==4.4.0
      - matplotlib==3.11.2
      - numpy==2.4.6
      - openpyxl==3.1.5
      - pandas==3.1.2
      - peft==0.22.0
      - pooch==1.9.0
      - protobuf==7.37.1
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pyyaml==6.0.5
      - sacrebleu==2.6.0
      - sacremoses==0.2.0
      - safetensors==0.8.0
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - sentence-transformers==6.3.0
      - sentencepiece==0.2.3
      - sentencex==1.0.32
      - spacy==3.8.21
      - tenacity==9.2.1
      - tqdm==4.70.2
      - transformers==5.27.1
      - typer==0.29.5
