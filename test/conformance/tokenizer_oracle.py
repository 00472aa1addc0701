"""Encodes texts with Python's tokenizers. Reads {"file": path, "texts": [...]} and prints each one's ids and ends."""

import json
import sys

from tokenizers import Tokenizer

request = json.load(sys.stdin.buffer)
encodings = Tokenizer.from_file(request["file"]).encode_batch(request["texts"], add_special_tokens=False)
json.dump([{"ids": each.ids, "ends": [end for _, end in each.offsets]} for each in encodings], sys.stdout)
