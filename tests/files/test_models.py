import zipfile
from contextlib import suppress

import numpy as np
import pytest

from lexforge.files.models import ModelFileError, load_model, save_model


def test_models_load_back_and_wrong_ones_are_refused(tmp_path):
    path = tmp_path / "model"
    save_model(path, "ranker", 2, {"letters": ["č"]}, {"weights": np.arange(3.0)})
    settings, arrays = load_model(path, "ranker", 2)
    assert settings == {"letters": ["č"]} and arrays["weights"].tolist() == [0, 1, 2]
    assert load_model(path, "ranker", 2, 3).settings == settings
    with pytest.raises(ModelFileError, match="not a tagger"):
        load_model(path, "tagger", 2)
    with pytest.raises(ModelFileError, match="Upgrade"):
        load_model(path, "ranker", 1)
    with pytest.raises(ModelFileError, match=r"format 2.*Train it again"):
        load_model(path, "ranker", 3)
    with zipfile.ZipFile(path, "a") as archive, archive.open("extra.npy", "w") as member:
        np.save(member, np.zeros(1))
    with pytest.raises(ModelFileError, match="checksum"):
        load_model(path, "ranker", 2)


def test_a_damaged_model_is_refused_or_is_the_same(tmp_path):
    path = tmp_path / "model"
    save_model(path, "tagger", 1, {"letters": ["č"]}, {"weights": np.arange(3.0)})
    content = path.read_bytes()
    for place in range(len(content)):
        flipped = content[:place] + bytes([content[place] ^ 1 << place % 8]) + content[place + 1 :]
        for damaged in (flipped, content[:place]):
            path.write_bytes(damaged)
            with suppress(ModelFileError):
                settings, arrays = load_model(path, "tagger", 1)
                assert settings == {"letters": ["č"]} and arrays["weights"].tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("manifest", "compression"),
    [("[]", zipfile.ZIP_STORED), ('{"kind": "ranker"}', zipfile.ZIP_DEFLATED)],
)
def test_an_archive_that_we_did_not_write_is_no_model(tmp_path, manifest, compression):
    with zipfile.ZipFile(tmp_path / "model", "w", compression) as archive:
        archive.writestr("manifest.json", manifest)
    with pytest.raises(ModelFileError, match="not a lexforge model"):
        load_model(tmp_path / "model", "tagger", 1)
