"""Encodes chats with mistral-common. Reads {"formats": [...], "chats": [JSON text]} and prints a list for each format."""

import json
import re
import sys
from pathlib import Path

import mistral_common
from mistral_common.protocol.instruct.normalize import get_normalizer
from mistral_common.protocol.instruct.request import ChatCompletionRequest, ReasoningEffort
from mistral_common.tokens.tokenizers import instruct
from mistral_common.tokens.tokenizers.base import SpecialTokens, TokenizerVersion
from mistral_common.tokens.tokenizers.model_settings_builder import EnumBuilder, ModelSettingsBuilder
from mistral_common.tokens.tokenizers.sentencepiece import SentencePieceTokenizer
from mistral_common.tokens.tokenizers.tekken import Tekkenizer

DATA = Path(mistral_common.__file__).parent / "data"
TEKKEN = DATA / "tekken_240718.json"
SHIPPED = {
    "mistral-v3": lambda: SentencePieceTokenizer(DATA / "mistral_instruct_tokenizer_240323.model.v3"),
    "mistral-v7": lambda: SentencePieceTokenizer(DATA / "mistral_instruct_tokenizer_241114.model.v7"),
    "mistral-v3-tekken": lambda: Tekkenizer.from_file(TEKKEN),
}


def newer_tekken(version):
    """The package ships no vocabulary after v7. This gives its code for a version a Tekken one with every control token."""
    tekken = json.loads(TEKKEN.read_text(encoding="utf-8"))
    controls = [token["token_str"] for token in Tekkenizer.DEPRECATED_SPECIAL_TOKENS]
    controls += [token.value for token in SpecialTokens if token.value not in controls]
    effort = EnumBuilder[ReasoningEffort](values=list(ReasoningEffort), accepts_none=True, default=ReasoningEffort.none)
    return Tekkenizer(
        vocab=tekken["vocab"][:2000],
        special_tokens=[{"rank": i, "token_str": text, "is_control": True} for i, text in enumerate(controls)],
        pattern=tekken["config"]["pattern"],
        vocab_size=2100,
        num_special_tokens=100,
        version=version,
        model_settings_builder=ModelSettingsBuilder(reasoning_effort=effort) if version.value == "v15" else None,
    )


def as_text(pieces):
    """SentencePiece writes a space as U+2581, and a byte that it has no piece for in hexadecimal."""
    text = pieces.replace("\u2581", " ")
    return re.sub(r"(?:<0x[0-9A-F]{2}>)+", lambda run: bytes.fromhex(re.sub("<0x|>", "", run[0])).decode(), text)


def encode_all(name, chats):
    version = TokenizerVersion(name.split("-")[1])
    tokenizer = SHIPPED[name]() if name in SHIPPED else newer_tekken(version)
    encoder = getattr(instruct, f"InstructTokenizer{version.value.upper()}")(tokenizer)
    normalizer = get_normalizer(version, tokenizer.model_settings_builder)
    for chat in chats:
        try:
            keys = json.loads(chat)
            if version.value != "v15":
                keys.pop("reasoning_effort", None)
            text = encoder.encode_instruct(normalizer.from_chat_completion_request(ChatCompletionRequest(**keys))).text
            yield {"text": as_text(text) if isinstance(tokenizer, SentencePieceTokenizer) else text}
        except Exception as error:
            yield {"error": f"{type(error).__name__}: {error}"}


request = json.load(sys.stdin.buffer)
json.dump({name: list(encode_all(name, request["chats"])) for name in request["formats"]}, sys.stdout)
