"""Calls apply_chat_template on a model's folder. Reads {"folder": path, "chats": [JSON text]} and prints the results."""

import json
import sys

from transformers import PreTrainedTokenizerFast

request = json.load(sys.stdin.buffer)
tokenizer = PreTrainedTokenizerFast.from_pretrained(request["folder"])


def apply(chat):
    arguments = json.loads(chat)
    messages = arguments.pop("messages")
    try:
        text = tokenizer.apply_chat_template(messages, tokenize=False, **arguments)
        return {"text": text, "ids": tokenizer.apply_chat_template(messages, return_dict=False, **arguments)}
    except Exception as error:
        return {"error": str(error)}


json.dump([apply(chat) for chat in request["chats"]], sys.stdout)
