"""Encodes a JSON list of texts with the tekken.json that mistral-common ships, and prints what the test compares."""

import json
import sys

from mistral_common.tokens.tokenizers.mistral import MistralTokenizer

tekken = MistralTokenizer.v3(is_tekken=True).instruct_tokenizer.tokenizer
answer = {
    "file": str(tekken.file_path),
    "special": [tekken.id_to_piece(id) for id in range(20)],
    "ids": [tekken.encode(text, bos=False, eos=False) for text in json.load(sys.stdin.buffer)],
}
json.dump(answer, sys.stdout)
