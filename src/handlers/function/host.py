# Loads one Python file and calls its functions. host.ts describes the messages.
import sys

# The working folder must not supply the modules that we import for ourselves.
sys.path[:] = [entry for entry in sys.path if entry]

import importlib.util
import json
import math
import os
from collections.abc import Awaitable, Iterable, Mapping

# The real stdin and stdout are kept for messages, so that even a C library's or a child's prints go to the log.
requests = os.fdopen(os.dup(0), "rb")
replies = os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
for stream in (sys.stdout, sys.stderr):
    stream.reconfigure(encoding="utf-8", errors="backslashreplace")

INSTALLED = tuple(prefix + os.sep for prefix in (os.path.dirname(os.__file__), os.path.join(sys.base_prefix, "DLLs")))
seen_modules = set(sys.modules)
loop = None


class Mistake(Exception):
    """A fault of the handler's definition or result, which has no traceback worth showing."""


class Missing(Mistake):
    """The file has no such function, so nothing was run."""


def encode(value):
    """As json.dumps, which cannot keep a Decimal's digits or write null for NaN."""
    if isinstance(value, str):
        return json.encoder.encode_basestring(value)
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, int):
        return int.__repr__(value)
    if isinstance(value, float):
        # pandas marks a missing cell with NaN.
        return float.__repr__(value) if math.isfinite(value) else "null"
    if isinstance(value, Mapping):
        return "{" + ",".join(encode(key_text(key)) + ":" + encode(item) for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(encode, value)) + "]"
    if is_a(value, "decimal", "Decimal"):
        return str(value) if value.is_finite() else "null"
    return encode(simplify(value))


def key_text(key):
    parsed = key if isinstance(key, str) else json.loads(encode(key))
    return parsed if isinstance(parsed, str) else encode(key)


def is_a(value, module, name):
    """Checks a type without the cost of importing its module."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def simplify(value):
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if is_a(value, "enum", "Enum"):
        return value.value
    if is_a(value, "uuid", "UUID") or isinstance(value, os.PathLike):
        return str(value)
    if is_a(value, "pandas", "DataFrame"):
        named = any(name is not None for name in value.index.names)
        return (value.reset_index() if named else value).to_dict("records")
    if hasattr(value, "__dataclass_fields__"):
        return {field.name: getattr(value, field.name) for field in sys.modules["dataclasses"].fields(value)}
    for method in ("model_dump", "isoformat", "to_dict", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    if hasattr(value, "keys"):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, (bytes, bytearray)):
        return list(value)
    raise Mistake(f"The function ran, but its result holds a {type(value).__name__} object, which is not JSON.")


def send(text):
    replies.write(text.encode("utf-8", "backslashreplace") + b"\n")
    replies.flush()


def report_new_files():
    if len(sys.modules) == len(seen_modules):
        return
    modules = dict(sys.modules)
    # Asking a lazy module for an attribute would load it.
    files = [getattr(modules[name], "__dict__", {}).get("__file__") for name in modules.keys() - seen_modules]
    seen_modules.update(modules)
    own = [f for f in files if isinstance(f, str) and not f.startswith(INSTALLED) and "-packages" + os.sep not in f]
    send(encode({"files": own}))


def files_read_during(work):
    """Gives the result of `work`, and the user's own files that it opened, such as a table or a `.env`."""
    opened = set()

    def note(event, arguments):
        # Python cannot take a hook away again.
        if event == "open" and opened is not None and isinstance(arguments[0], (str, os.PathLike)):
            opened.add(os.path.abspath(arguments[0]))

    sys.addaudithook(note)
    result = work()
    files, opened = opened, None
    own = [f for f in files if not f.startswith(INSTALLED) and "-packages" + os.sep not in f]
    return result, [f for f in own if not f.endswith((".py", ".pyc")) and os.path.isfile(f)]


def failure(error):
    if isinstance(error, Missing):
        return encode({"error": str(error), "missing": True})
    if isinstance(error, Mistake):
        return encode({"error": str(error)})
    import traceback

    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith("<"):
        frames = frames.tb_next
    lines = traceback.format_exception(type(error), error, frames)
    return encode({"error": f"{type(error).__name__}: {error}", "traceback": "".join(lines)})


def load(file):
    """Imports the file as its neighbours would, so its `__main__` block does not run."""
    folder, base = os.path.split(file)
    root, name = folder, os.path.splitext(base)[0]
    while os.path.isfile(os.path.join(root, "__init__.py")) and os.path.basename(root).isidentifier():
        root, package = os.path.split(root)
        name = f"{package}.{name}"
    sys.path[:] = [root, *sys.path, folder, os.getcwd()]
    sys.argv[:] = [file]
    if root != folder:
        return importlib.import_module(name)
    spec = importlib.util.spec_from_file_location(name + "_" if name in sys.modules else name, file)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def find(module, name, tool):
    target = module
    for step in name.split("."):
        if not hasattr(target, step):
            raise Missing(f'{os.path.basename(module.__file__)} has no "{name}".')
        target = getattr(target, step)
    if isinstance(target, Mapping):
        if tool not in target:
            raise Missing(f'"{name}" has no entry for "{tool}".')
        target = target[tool]
    if not callable(target):
        raise Missing(f'"{name}" is not a function.')
    return target


def call(module, request):
    global loop
    function, arguments = find(module, request["name"], request["tool"]), request["arguments"]
    result = function(arguments) if request.get("takesOneArgument") else function(**arguments)
    if isinstance(result, Awaitable):
        import asyncio

        # One loop for all calls, since clients and pools stay bound to the loop that first used them.
        loop = loop or asyncio.new_event_loop()
        asyncio.set_event_loop(loop)
        result = loop.run_until_complete(result)
    return '{"result":' + encode(result) + "}"


def describe(module, request):
    scope = {"Missing": Missing, "Mistake": Mistake, "find": find}
    exec(request["describer"], scope)
    return '{"result":' + encode(scope["answer"](module, request)) + "}"


def serve():
    try:
        module, data = files_read_during(lambda: load(sys.argv[1]))
    except BaseException as error:
        return send(failure(error))
    report_new_files()
    send(encode({"ready": True, "data": data}))
    for line in requests:
        try:
            request = json.loads(line)
            reply = (describe if "wants" in request else call)(module, request)
        except BaseException as error:
            reply = failure(error)
        report_new_files()
        send(reply)


serve()
