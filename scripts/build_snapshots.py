"""Rebuilds bundled snapshots from their wheels: `python scripts/build_snapshots.py [NAME...]`. See docs/capture.md."""

import os
from dataclasses import replace
from pathlib import Path

import click
from wheels import COMPANIONS, WHEELS, Wheel, environment, install, load_step

from kexplore.registry import KexploreError
from kexplore.registry.capture import Captured, capture
from kexplore.registry.capture.child import Child
from kexplore.registry.capture.tensorflow import SETTINGS, read_tensorflow
from kexplore.registry.history import DATA, write_history
from kexplore.registry.snapshot import SUFFIX


def save(captured: Captured, folder: Path, **facts: str) -> None:
    captured = captured._replace(build=captured.build._replace(**facts)).without_docs()
    captured.write(folder / (captured.build.name + SUFFIX))
    click.echo(f"{captured.build.name}: {len(captured.ops):,} ops, {len(captured.kernels):,} kernels")


def capture_addon(python: Path, base: Captured, addon: str, code: str) -> Captured:
    """What running `code` adds to `base`. The code may leave a `result` that maps ops to their loaders."""
    with Child(str(python)) as child:
        child.step(f"loading {addon} into {base.build.name}")
        child.ask("open_package")
        loaders = child.ask("run", code) or {}
        added = read_tensorflow(child, f"{base.build.name}+{addon}", base)
    if not added.ops:
        raise KexploreError(f"{addon} registered no ops in {base.build.name}")
    return added._replace(ops=tuple(replace(op, loader=loaders.get(op.name, "")) for op in added.ops))


def with_loaders(package: str) -> str:
    return f"{Path(__file__).with_name('find_loaders.py').read_text()}\nresult = find_loaders({package!r})"


def build_addon(python: Path, wheel: Wheel, base: Captured, folder: Path, addon: str, version: str) -> None:
    requirement, load = f"{addon}=={version}", load_step(addon, version)
    packages = [requirement, *COMPANIONS.get(requirement, [])]
    install(python, wheel, *packages)
    scattered = addon == "tensorflow-io" and wheel.version < (2,)
    added = capture_addon(python, base, addon, with_loaders("tensorflow_io") if scattered else load)
    save(added, folder, source=requirement, addon=addon, requirement=" ".join(packages), load=load)


def build_contrib(python: Path, wheel: Wheel, base: Captured, folder: Path) -> None:
    added = capture_addon(python, base, "tf.contrib", with_loaders("tensorflow.contrib"))
    save(added, folder, source=wheel.requirement, addon="tf.contrib", load="import tensorflow.contrib")


def build(wheel: Wheel, folder: Path) -> None:
    with environment(wheel) as python:
        base = capture(wheel.name, python=python)
        save(base, folder, source=wheel.requirement)
        if wheel.name.startswith("tensorflow-1."):
            build_contrib(python, wheel, base, folder)
        for addon, version in wheel.addons.items():
            build_addon(python, wheel, base, folder, addon, version)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(WHEELS)), metavar="[NAME]...")
@click.option("-o", "folder", type=click.Path(exists=True, file_okay=False, path_type=Path), default=DATA)
def main(names: tuple[str, ...], folder: Path) -> None:
    """Rebuild the named snapshots with their add-ons, or all of them, and then the history index."""
    for setting in SETTINGS:
        os.environ.pop(setting, None)
    try:
        for name in names or WHEELS:
            build(WHEELS[name], folder)
    except KexploreError as error:
        raise click.ClickException(str(error)) from None
    write_history(folder)


if __name__ == "__main__":
    main()
