from tokenizers import Tokenizer, models, normalizers

from dimmi.nlu.pieces import Splitter, write_tokenizers

PIECES = ["<unk>", "ciao", "più", "мир", "μm", "м", "и", "р", "μ", "m"]


def test_the_whole_tokenizer_is_read_only_for_another_script(tmp_path):
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in PIECES], unk_id=0))
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.save(str(tmp_path / "source.json"))
    write_tokenizers(tmp_path / "source.json", tmp_path)
    for text, piece in [("Мир", "мир"), ("\N{MICRO SIGN}m", "μm")]:
        split = Splitter(tmp_path)
        assert split("Ciaopiù❤️").ids == [1, 2, 0]
        assert split.is_light
        assert split(text).ids == [PIECES.index(piece)]
