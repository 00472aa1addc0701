"""One small app on each official SDK. It asks a question, answers the model's call, and prints the streamed answer."""

import json
import os
import socket
import sys

SYSTEM = os.environ.get("APP_PROMPT", "You look up payments.")
QUESTION = "Is T1 paid?"
SCHEMA = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
FUNCTION = {"name": "status", "description": "The status of a payment.", "parameters": SCHEMA}
TOOLS = [{"type": "function", "function": FUNCTION}]
KEY = "made-up-key-of-the-app"
MODEL = "small"


def only_loopback(event, args):
    """An SDK that ignored its variable would otherwise call its vendor."""
    if event == "socket.getaddrinfo" and args[0] not in ("127.0.0.1", b"127.0.0.1"):
        raise socket.gaierror(f"The app tried to reach {args[0]}.")


def opening():
    return [{"role": "system", "content": SYSTEM}, {"role": "user", "content": QUESTION}]


def answered(message):
    return [*opening(), message, {"role": "tool", "tool_call_id": message.tool_calls[0].id, "content": "Paid"}]


def openai():
    from openai import OpenAI

    create = OpenAI(api_key=KEY).chat.completions.create
    settings = {"model": MODEL, "tools": TOOLS, "max_tokens": 60, "temperature": 0}
    message = create(messages=opening(), tool_choice="required", **settings).choices[0].message
    stream = create(messages=answered(message), stream=True, tool_choice="none", **settings)
    return [choice.delta.content for chunk in stream for choice in chunk.choices]


def responses():
    from openai import OpenAI

    create = OpenAI(api_key=KEY).responses.create
    settings = {"model": MODEL, "instructions": SYSTEM, "tools": [{"type": "function", **FUNCTION}]}
    first = create(input=QUESTION, **settings)
    result = {"type": "function_call_output", "call_id": first.output[-1].call_id, "output": "Paid"}
    stream = create(input=[result], previous_response_id=first.id, stream=True, **settings)
    return [event.delta for event in stream if event.type == "response.output_text.delta"]


def anthropic(client=None):
    from anthropic import Anthropic

    client = client or Anthropic(api_key=KEY)
    settings = {"model": MODEL, "system": SYSTEM, "max_tokens": 60, "tools": [{"name": "status", "input_schema": SCHEMA}]}
    messages = opening()[1:]
    content = client.messages.create(messages=messages, **settings).content
    result = {"type": "tool_result", "tool_use_id": content[-1].id, "content": "Paid"}
    messages += [{"role": "assistant", "content": content}, {"role": "user", "content": [result]}]
    with client.messages.stream(messages=messages, **settings) as stream:
        return list(stream.text_stream)


def anthropic_on_vertex():
    from anthropic import AnthropicVertex

    return anthropic(AnthropicVertex(region="global", project_id="shop", access_token=KEY))


def google(**options):
    from google.genai import Client, types

    config = {"system_instruction": SYSTEM, "tools": [{"function_declarations": [FUNCTION]}]}
    client = Client(api_key=KEY, **options)
    chat = client.chats.create(model=MODEL, config=config)
    call = chat.send_message(QUESTION).function_calls[0]
    result = types.Part.from_function_response(name=call.name, response={"output": "Paid"})
    return [chunk.text for chunk in chat.send_message_stream(result)]


def google_on_vertex():
    return google(vertexai=True)


def mistral():
    from mistralai.client import Mistral

    client = Mistral(api_key=KEY, server_url=os.environ["CHATFILE_BASE_URL"])
    message = client.chat.complete(model=MODEL, messages=opening(), tools=TOOLS).choices[0].message
    stream = client.chat.stream(model=MODEL, messages=answered(message), tools=TOOLS)
    return [choice.delta.content for event in stream for choice in event.data.choices]


def cohere():
    from cohere import ClientV2

    client = ClientV2(api_key=KEY)
    message = client.chat(model=MODEL, messages=opening(), tools=TOOLS).message
    stream = client.chat_stream(model=MODEL, messages=answered(message), tools=TOOLS)
    return [event.delta.message.content.text for event in stream if event.type == "content-delta"]


def ollama():
    from ollama import Client

    chat = Client(headers={"authorization": f"Bearer {KEY}"}).chat
    message = chat(MODEL, opening(), tools=TOOLS).message
    messages = [*opening(), message, {"role": "tool", "tool_name": "status", "content": "Paid"}]
    return [chunk.message.content for chunk in chat(MODEL, messages, tools=TOOLS, stream=True)]


sys.addaudithook(only_loopback)
print(json.dumps("".join(piece for piece in globals()[sys.argv[1]]() if piece)))
