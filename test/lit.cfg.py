# ruff: noqa: F821 (lit supplies `config`)
import os
import shutil

import lit.formats

config.name = "loopx"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".c", ".cpp", ".f90", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.source_root, "test")
config.test_exec_root = os.path.join(config.build_root, "test")

plugin = os.path.join(config.build_root, "lib", "libloopx.so")
inputs = os.path.join(config.test_source_root, "Inputs")
config.environment["PATH"] = os.pathsep.join([config.llvm_bin, os.environ["PATH"]])
config.environment["LOOPX_PLUGIN"] = plugin
config.available_features.add(f"llvm-{config.llvm_major}")
if shutil.which("qemu-aarch64"):
    config.available_features.add("qemu")

config.substitutions += [
    ("%opt", f"opt -load-pass-plugin={plugin} -verify-each -loopx-verify"),
    ("%clang", f"clang -I{inputs} -fplugin={plugin} -fpass-plugin={plugin} -mllvm -loopx-verify"),
    ("%emit-ir", f"clang -I{inputs} -O2 -Xclang -disable-llvm-passes -S -emit-llvm -o -"),
    ("%same-results", os.path.join(inputs, "same-results")),
    ("%plugin", plugin),
    ("%build", config.build_root),
    ("%root", config.source_root),
]
