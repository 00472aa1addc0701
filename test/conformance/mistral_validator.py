"""Validates chats with mistral-common: python mistral_validator.py MODE VERSION FILE.jsonl

Prints one line for each record: empty if it passes, else the reason.
"""

import json
import sys

from mistral_common.protocol.instruct.request import ChatCompletionRequest
from mistral_common.protocol.instruct.validator import ValidationMode, get_validator
from mistral_common.tokens.tokenizers.base import TokenizerVersion

mode, version, path = sys.argv[1:]
validator = get_validator(TokenizerVersion(version), ValidationMode(mode))
with open(path, encoding="utf-8") as records:
    for record in records:
        try:
            validator.validate_request(ChatCompletionRequest(**json.loads(record)))
            print()
        except Exception as error:
            print(" ".join(str(error).split()))
