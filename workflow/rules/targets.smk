# What can be asked for by name. This comes last, so that it knows which names are taken.


rule report:
    input:
        f"{RUN}/report.html",
        RUN_FILES,


rule inputs:
    input:
        f"{RUN}/inputs.csv",


rule packs:
    input:
        [f"{RUN}/packs/{name}.pack" for name in plan.benchmarks],


for target in plan.targets:
    if target in plan.config.tables and workflow.is_rule(rule_name(target)):
        sys.exit(f"Error: config: tables.{target}: that name is taken. Give another name.")

    rule:
        name:
            target
        input:
            target_files(target),
