# What can be asked for by name. This comes last, so that it knows which names are taken.


rule report:
    input:
        f"{RUN}/report.html",
        f"{RUN}/metrics.csv",
        f"{RUN}/config.yaml",


for target in plan.targets:
    if workflow.is_rule(target):
        sys.exit(f"Error: config: tables.{target}: that name is taken. Give another name.")

    rule:
        name:
            target
        input:
            target_files(target),


if "inputs" not in plan.targets:

    rule inputs:
        input:
            rules.write_inputs.output,


if "packs" not in plan.targets:

    rule packs:
        input:
            expand(rules.export_pack.output, benchmark=plan.benchmarks),
