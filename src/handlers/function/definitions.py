# Describes a module's functions as tools. Where transformers' get_json_schema gives a definition, this gives the same.
# host.py runs it on request, and lends it `Missing`, `Mistake` and `find`.
import functools
import inspect
import json
import re
import types
import typing
from collections import abc

PLAIN_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}
SEQUENCES = (list, set, frozenset, abc.Sequence, abc.Set, abc.Iterable, abc.Collection)
UNIONS = (typing.Union, getattr(types, "UnionType", typing.Union))


def answer(module, request):
    notes = []
    if request["wants"] == "list":
        return {"value": listed(module, request["name"], notes), "notes": notes}
    name, asked = request.get("name"), request["tools"]
    others = [tool for tool in offered_names(module, name) if tool not in asked] if request["wants"] == "all" else []
    reply = {"definitions": [], "missing": {}, "problems": {}, "notes": notes}
    for tool in [*asked, *others]:
        try:
            reply["definitions"].append(definition_of(find(module, name or tool, tool), tool, notes))
        except Missing as error:
            reply["missing"][tool] = str(error)
        except Mistake as error:
            if tool in asked or name:
                reply["problems"][tool] = str(error)
            else:
                notes.append(f'"{tool}" was not taken for a tool. {error}')
    return reply


def member(module, name):
    try:
        return functools.reduce(getattr, name.split("."), module)
    except AttributeError:
        raise Missing(f'It has no "{name}".') from None


def offered_names(module, name):
    """What a "*" handler offers: the keys of a dict of functions, or the module's own public functions."""
    if name:
        table = member(module, name)
        if not isinstance(table, abc.Mapping):
            raise Mistake(f'"{name}" is not a dict of functions, so it does not say which tools there are.')
        return list(table)
    if hasattr(module, "__all__"):
        return [key for key in module.__all__ if is_function(getattr(module, key, None))]
    return [
        key
        for key, value in vars(module).items()
        if not key.startswith("_") and key != "main" and is_function(value)
        if unwrapped(value).__module__ == module.__name__
    ]


def unwrapped(function):
    while isinstance(function, functools.partial):
        function = function.func
    return inspect.unwrap(function)


def is_function(value):
    return callable(value) and not isinstance(value, type) and inspect.isroutine(unwrapped(value))


def listed(module, name, notes):
    """A list of definitions, in which a function stands for its own, as it does for transformers."""
    value = member(module, name)
    if isinstance(value, abc.Mapping) and value and all(map(is_function, value.values())):
        return [definition_of(function, tool, notes) for tool, function in value.items()]
    if is_function(value):
        raise Mistake(f'"{name}" is a function, not a list of tools.')
    if not isinstance(value, (list, tuple)):
        return value
    return [definition_of(item, unwrapped(item).__name__, notes) if is_function(item) else item for item in value]


def definition_of(function, tool, notes):
    # The arguments that functools.partial has filled in are not the model's to give.
    given = function.keywords if isinstance(function, functools.partial) else {}
    described = unwrapped(function) if isinstance(function, functools.partial) else function
    docstring = (inspect.getdoc(described) or "").strip()
    if not docstring:
        raise Mistake("Its function has no docstring to describe it.")
    try:
        hints = typing.get_type_hints(described)
        parameters = inspect.signature(function).parameters.values()
    except Exception as error:
        raise Mistake(f"Its type hints cannot be read: {error}.") from None
    parameters = [one for one in parameters if one.name not in given and is_argument(one, hints)]
    description, descriptions, returns = read_docstring(docstring, [one.name for one in parameters])

    schema = {"type": "object", "properties": {}}
    for parameter in parameters:
        name = parameter.name
        if name not in hints:
            raise Mistake(f'Its argument "{name}" has no type hint.')
        if name not in descriptions:
            raise Mistake(f'Its docstring does not describe the argument "{name}". Add it under "Args:".')
        untyped = []
        schema["properties"][name] = with_description(schema_of(hints[name], untyped), descriptions[name], name)
        for kind in untyped:
            notes.append(
                f'"{tool}" takes "{name}" as an object, since that is what transformers makes of {kind}. '
                "If that is not meant, use a hint such as list[str] or Literal[…]."
            )
        if parameter.default is parameter.empty:
            schema.setdefault("required", []).append(name)

    definition = {"name": tool, "description": description, "parameters": schema}
    if "return" in hints:
        try:
            definition["return"] = schema_of(hints["return"], [])
            if returns is not None:
                definition["return"]["description"] = returns
        except Mistake:
            pass  # A model can call the tool without knowing what it gives.
    return {"type": "function", "function": definition}


def is_argument(parameter, hints):
    if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
        return False
    return parameter.name in hints or parameter.name not in ("self", "cls")


def read_docstring(docstring, names):
    """Gives the description, what is said of each argument, and what is said of the result."""
    description = re.split("Args:|Returns:|Raises:", docstring)[0].strip()
    block = section(docstring, r"Args:[ \t]*", "Returns:|Raises:") or ""
    descriptions = entries(block, r"(\w+):")
    if any(name not in descriptions for name in names):
        # transformers refuses these two styles, "city (str): …" and ":param city: …", but their meaning is plain.
        descriptions = entries(block, r"(\w+)(?: *\(.*?\))?:")
        fields = re.search(r"^\s*:param ", docstring, re.MULTILINE)
        if fields and not block:
            description = docstring[: fields.start()].strip()
            descriptions = entries(docstring[fields.start() :], r":(?:param (?:[^:]* )?(\w+)|[^:]+):")
    return description, descriptions, section(docstring, "Returns:", "Raises:")


def section(docstring, heading, next_headings):
    start = re.search(rf"\n\s*{heading}\n", docstring)
    return re.split(next_headings, docstring[start.end() :])[0].strip() if start else None


def entries(block, label):
    """Each entry starts at a line with a label, and takes the lines up to the next."""
    found, lines = {}, None
    for line in filter(None, map(str.strip, block.split("\n"))):
        start = re.match(label, line)
        if start and lines != [""]:
            lines = found[start.group(1)] = [line[start.end() :].strip()]
        elif lines is not None:
            lines.append(line)
    return {name: " ".join(lines).strip() for name, lines in found.items()}


def with_description(schema, description, name):
    choices = re.search(r"\(choices:(.*)\)\s*$", description, re.IGNORECASE)
    if choices:
        try:
            values = json.loads(choices.group(1))
            schema["enum"] = [value.strip() if isinstance(value, str) else value for value in values]
        except (ValueError, TypeError):
            raise Mistake(f'The choices of its argument "{name}" must be a JSON list, such as ["a", "b"].') from None
        description = description[: choices.start()].strip()
    schema["description"] = description
    return schema


def schema_of(hint, untyped):
    """`untyped` gets the name of each type that is called an object although its values are not."""
    origin, members = typing.get_origin(hint), typing.get_args(hint)
    if hint is typing.Any:
        return {}
    if origin is None:
        if hint in PLAIN_TYPES:
            return {"type": PLAIN_TYPES[hint]}
        is_record = isinstance(hint, type) and (issubclass(hint, dict) or getattr(hint, "__annotations__", None))
        if not is_record:
            untyped.append(getattr(hint, "__name__", str(hint)))
        return {"type": "object"}
    if origin in UNIONS:
        options = [schema_of(one, untyped) for one in members if one is not type(None)]
        names = [option.get("type") for option in options]
        if len(options) == 1:
            schema = options[0]
        else:
            schema = {"type": sorted(names)} if all(isinstance(name, str) for name in names) else {"anyOf": options}
        return {**schema, "nullable": True} if len(options) < len(members) else schema
    if origin is typing.Literal and all(type(value) in PLAIN_TYPES for value in members):
        names = list(dict.fromkeys(PLAIN_TYPES[type(value)] for value in members))
        return {"type": names if len(names) > 1 else names[0], "enum": list(members)}
    if origin in SEQUENCES or (origin is tuple and (not members or members[-1] is ...)):
        return {"type": "array", "items": schema_of(members[0], untyped)} if members else {"type": "array"}
    if origin is tuple:
        return {"type": "array", "prefixItems": [schema_of(one, untyped) for one in members]}
    if origin in (dict, abc.Mapping):
        values = {"additionalProperties": schema_of(members[1], untyped)} if len(members) == 2 else {}
        return {"type": "object", **values}
    raise Mistake(f"Its type hint {hint} has no JSON Schema.")
