"""Downloads a Llama-, Qwen- or SmolLM3-style model and writes it as GGUF, without PyTorch.

Usage: fetch-model.py NAME FOLDER [Q8_0 | Q4_0 | F16] [FILE]. Exits with 3 if the hub will not serve the model.
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  Teaches numpy the bfloat16 that the weights are stored in.
import numpy as np
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from safetensors import safe_open

FILES = ["config.json", "tokenizer.json", "tokenizer_config.json"]
WEIGHTS_INDEX = "model.safetensors.index.json"
ARCHITECTURES = {
    "llama": (gguf.MODEL_ARCH.LLAMA, "smollm"),
    "qwen2": (gguf.MODEL_ARCH.QWEN2, "qwen2"),
    "qwen3": (gguf.MODEL_ARCH.QWEN3, "qwen2"),
    "smollm3": (gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe"),
}
# transformers rotates the two halves of a head. For these, llama.cpp rotates neighbouring pairs.
ROTATES_PAIRS = {gguf.MODEL_ARCH.LLAMA, gguf.MODEL_ARCH.SMOLLM3}
# Four bits cost the most quality in these tensors, so they keep eight.
SENSITIVE = {"embed_tokens", "lm_head", "down_proj"}


def fetch(name, folder, file):
    """Whether the hub serves the file."""
    try:
        hf_hub_download(name, file, local_dir=folder)
    except (HfHubHTTPError, LocalEntryNotFoundError) as error:
        response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
        if getattr(response, "status_code", None) not in (403, 404):
            raise
        return False
    return True


def download(name, folder):
    if not all(fetch(name, folder, file) for file in FILES):
        sys.exit(3)
    fetch(name, folder, "chat_template.jinja")
    weights = {"model.safetensors"}
    if fetch(name, folder, WEIGHTS_INDEX):
        weights = set(json.loads((folder / WEIGHTS_INDEX).read_text("utf-8"))["weight_map"].values())
    if not all(fetch(name, folder, file) for file in weights):
        sys.exit(3)


def write_shape(writer, config):
    head_size = config.get("head_dim", config["hidden_size"] // config["num_attention_heads"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def write_vocabulary(writer, folder, size, pre_tokenizer):
    tokenizer = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    tokens = [f"[PAD{i}]" for i in range(size)]
    types = [gguf.TokenType.UNUSED] * size
    for token, i in tokenizer["model"]["vocab"].items():
        tokens[i], types[i] = token, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        types[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def read_weights(folder):
    for file in sorted(folder.glob("*.safetensors")):
        with safe_open(file, framework="numpy") as tensors:
            for name in tensors.keys():
                yield name, tensors.get_tensor(name).astype(np.float32)


def write_weights(writer, folder, config, architecture, quantization):
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in read_weights(folder):
        layer = name.split(".")[-2]
        count = heads.get(layer)
        if count and architecture in ROTATES_PAIRS:
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        keeps_eight = quantization == "Q4_0" and layer in SENSITIVE
        kind = gguf.GGMLQuantizationType["F32" if weights.ndim == 1 else "Q8_0" if keeps_eight else quantization]
        target = names.get_name(name, try_suffixes=(".weight", ".bias"))
        writer.add_tensor(target, gguf.quantize(weights, kind), raw_dtype=kind)


def convert(name, folder, quantization="Q8_0", file="model.gguf"):
    config = json.loads((folder / "config.json").read_text("utf-8"))
    architecture, pre_tokenizer = ARCHITECTURES[config["model_type"]]
    unfinished = folder / f"{file}.part"
    writer = gguf.GGUFWriter(unfinished, gguf.MODEL_ARCH_NAMES[architecture])
    writer.add_name(name)
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quantization}"])
    write_shape(writer, config)
    write_vocabulary(writer, folder, config["vocab_size"], pre_tokenizer)
    write_weights(writer, folder, config, architecture, quantization)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.replace(folder / file)


download(sys.argv[1], Path(sys.argv[2]))
convert(sys.argv[1], Path(sys.argv[2]), *sys.argv[3:])
