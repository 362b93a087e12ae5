import pytest
from causalcog.cli import main, snakemake_command
from helpers import simulated_learning, simulated_ratings


@pytest.mark.parametrize(
    ("kind", "data"), [("ratings", simulated_ratings), ("learning", simulated_learning)]
)
def test_a_new_study_file_checks_as_written(tmp_path, capsys, kind, data):
    table = data().rename(columns={"participant": "Subject ID"})
    table.to_csv(path := tmp_path / "my: données #1.csv", sep=";", index=False)
    main(["new", kind, str(path)])
    main(["check", str(path.with_suffix(".yaml"))])
    assert (
        f"{len(table)} trials from {table['Subject ID'].nunique()} participants"
        in capsys.readouterr().out
    )
    with pytest.raises(SystemExit, match="exists already"):
        main(["new", kind, str(path)])


def test_an_unknown_study_suggests_a_bundled_one():
    with pytest.raises(SystemExit, match="Did you mean 'morris2019'"):
        main(["check", "moris2019"])


def test_studies_join_the_users_own_config():
    command = snakemake_command(["a, b.yaml", "--config", "seed=2", "-n"])
    assert command[-4:] == ["--config", 'studies=["a, b.yaml"]', "seed=2", "-n"]
