def from_mock(entries, arguments):
    for entry in entries:
        if is_subset(entry.get("when", {}), arguments):
            return entry["result"]
    raise LookupError(f"No mock matches the arguments {as_text(arguments)}.")


def is_subset(part, whole):
    if isinstance(part, dict):
        return isinstance(whole, dict) and all(key in whole and is_subset(part[key], whole[key]) for key in part)
    if isinstance(part, list):
        return isinstance(whole, list) and len(part) == len(whole) and all(map(is_subset, part, whole))
    return part == whole and isinstance(part, bool) == isinstance(whole, bool)
