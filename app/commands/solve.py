from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--horizon", type=int, metavar="H", help="Solve with H steps to go, not for ever.")
@click.option("--discount", metavar="D", help="Use this discount in place of the file's.")
@click.option("--steps", is_flag=True, help="Add the worked steps.")
@click.option("--formulas", is_flag=True, help="Add V and Q as formulas in the discount.")
@click.option("--switches", is_flag=True, help="Add the discounts at which the optimal policy changes.")
@click.option(
    "--reward-switches",
    nargs=2,
    metavar="LOW HIGH",
    help="Add the step rewards in this range at which it changes.",
)
@click.option("--picture", type=click.Path(path_type=Path), metavar="FILE", help="Draw it, as .svg or .png.")
@click.option("--json", "to_json", is_flag=True, help="Print JSON, with exact numbers.")
def solve(
    file: Path,
    horizon: int | None,
    discount: str | None,
    steps: bool,
    formulas: bool,
    switches: bool,
    reward_switches: tuple[str, str] | None,
    picture: Path | None,
    to_json: bool,
) -> None:
    """Solve your own MDP or grid world exactly.

    FILE is TOML or JSON with a discount and transitions, or a grid drawn as text.
    """
    import json

    from ...generator.solve import solve_file
    from ...generator.solve_json import as_json
    from ...generator.solve_text import as_text

    solved = solve_file(
        file,
        horizon=horizon,
        discount=discount,
        steps=steps,
        formulas=formulas,
        switches=switches,
        reward_range=reward_switches,
    )
    if picture:
        from ...generator.solve_picture import save_picture

        save_picture(solved, picture)
    click.echo(json.dumps(as_json(solved), ensure_ascii=False) if to_json else as_text(solved))
