import json
from dataclasses import replace

import pytest

from classifier import BundleError, Classifier
from classifier.bundle import MANIFEST, SHIPPED, Bundle
from classifier.calibration import Calibration


@pytest.fixture
def small(classifier, tmp_path):
    """The shipped bundle with stand-ins for its large parts."""
    (tmp_path / "graph").write_bytes(b"graph")
    bundle = classifier.bundle
    stage = replace(bundle.first_stage, signals=bundle.first_stage.signals[:5])
    return replace(bundle, encoder=tmp_path / "graph", first_stage=stage)


def refusal(folder):
    with pytest.raises(BundleError) as caught:
        Classifier.load(folder)
    message = str(caught.value)
    assert "\n" not in message and str(folder) in message and "rollback" in message
    return message


def test_a_bundle_reads_back_as_written(small, tmp_path):
    head = replace(small.heads.screened, calibration=Calibration(2, -3), ngram_weights={7: 1.5})
    folder = replace(small, heads=replace(small.heads, screened=head)).write(tmp_path / "models")
    read = Bundle.read(folder)
    assert list(folder.parent.iterdir()) == [folder.parent / read.model]
    assert (read.heads.screened.weights == head.weights).all()
    assert read.heads.screened.calibration == head.calibration
    assert (read.heads.screened.ngram_weights, read.heads.unscreened.ngram_weights) == (
        {7: 1.5},
        {},
    )
    assert (read.thresholds, read.recipe) == (small.thresholds, small.recipe)


def test_the_id_follows_the_content(small, tmp_path):
    stricter = replace(small, thresholds=replace(small.thresholds, delete=0.999))
    assert small.write(tmp_path) == small.write(tmp_path) != stricter.write(tmp_path)


def test_a_bundle_can_be_written_over_itself(small, tmp_path):
    folder = small.write(tmp_path)
    assert Bundle.read(Bundle.read(folder).write(tmp_path)).model == folder.name


@pytest.mark.parametrize(
    "name", [MANIFEST, "encoder.onnx", "pieces.model", "heads.npz", "first_stage.npz"]
)
def test_a_cut_or_missing_file_is_named(small, tmp_path, name):
    folder = small.write(tmp_path)
    (folder / name).write_bytes((folder / name).read_bytes()[:-3])
    assert f"{name} is damaged" in refusal(folder)
    (folder / name).unlink()
    assert f"cannot read {name}" in refusal(folder)


@pytest.mark.parametrize(
    ("change", "cause"), [({"window": 5}, "has been changed"), ({"format": 9}, "format 9")]
)
def test_an_edited_manifest_is_refused(small, tmp_path, change, cause):
    manifest = small.write(tmp_path) / MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    assert cause in refusal(manifest.parent)


def test_a_folder_that_is_no_bundle_is_refused(tmp_path):
    assert "cannot read" in refusal(tmp_path / "nowhere")


def test_the_shipped_bundle_fits_in_git_and_a_wheel():
    sizes = [file.stat().st_size for file in SHIPPED.iterdir()]
    assert max(sizes) < 50e6 and sum(sizes) < 70e6
