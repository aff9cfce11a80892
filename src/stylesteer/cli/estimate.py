"""`stylesteer estimate`."""

import math
from typing import Annotated

import typer

from stylesteer.base.errors import UserError
from stylesteer.cli.options import Plugins
from stylesteer.cli.run import SnakemakeArguments, for_snakemake
from stylesteer.pipeline.root import ROOT


def estimate(
    arguments: SnakemakeArguments = None,
    gflops: Annotated[
        float | None, typer.Option(help="One CPU core's speed at matrix products, in GFLOP/s.")
    ] = None,
    tflops: Annotated[
        float | None, typer.Option(help="One GPU's speed at matrix products, in TFLOP/s.")
    ] = None,
    bandwidth: Annotated[
        float | None, typer.Option(help="The speed of one GPU's memory, in GB/s.")
    ] = None,
    measure: Annotated[
        bool, typer.Option("--measure", help="Measure those speeds on this machine.")
    ] = False,
    plugins: Plugins = None,
) -> None:
    """Estimate the time, memory and disk of a run.

    It takes the same arguments as `run`, and runs nothing.
    For example: stylesteer estimate table2 --configfile config/paper.yaml --profile slurm
    """
    from stylesteer.pipeline.costs import measuring
    from stylesteer.pipeline.costs.dag import read_dag
    from stylesteer.pipeline.costs.estimate import screen
    from stylesteer.pipeline.costs.work import Rates
    from stylesteer.pipeline.gpus import visible_gpus

    for option, rate in {"--gflops": gflops, "--tflops": tflops, "--bandwidth": bandwidth}.items():
        if rate is not None and not 0 < rate < math.inf:
            raise UserError(f"{option} {rate:g}: give a rate above 0.")
    dag = read_dag(ROOT / "Snakefile", for_snakemake(arguments, plugins))
    gpus = len(visible_gpus()) if dag.cores else dag.plan.config.cluster.gpus_per_node
    of_core = "as you stated" if gflops else "stated for an AMD EPYC (see --measure)"
    of_gpu = "as you stated" if tflops else "stated for an A100"
    of_memory = "as you stated" if bandwidth else "stated for an A100"
    if measure and not gflops:
        gflops, of_core = measuring.measured_gflops(), "measured here"
    if measure and not tflops and visible_gpus():
        tflops, of_gpu = measuring.measured_tflops(), "measured here"
    if measure and not bandwidth and visible_gpus():
        bandwidth, of_memory = measuring.measured_bandwidth(), "measured here"
    rates = Rates(gflops or Rates.gflops, tflops or Rates.tflops, bandwidth or Rates.bandwidth)
    print("\n".join(screen(dag, rates, gpus, (of_core, of_gpu, of_memory))))
