"""A stand-in for a GPU. It compiles each kernel for sm_90, and runs the IR that NVVM was given on this CPU.

That tries numba-cuda's typing and lowering, and our passing of arguments. It does not try NVVM's output or the driver.
"""

import ctypes
import re
import subprocess
from importlib.metadata import distribution
from unittest.mock import patch

from llvmlite import binding as llvm

from penlight.engine.gpu import cuda
from penlight.engine.gpu.device import Device
from penlight.engine.jit import ptx

PTXAS = distribution("nvidia-cuda-nvcc").locate_file("nvidia/cu13/bin/ptxas")
REGISTERS = """
@block = global i32 0
define i32 @ctaid.x() { %1 = load i32, ptr @block
  ret i32 %1 }
define i32 @ntid.x() { ret i32 1 }
define i32 @tid.x() { ret i32 0 }
define i64 @clock64() { ret i64 0 }
"""


class Emulated(Device):
    name = "emulated sm_90"

    def __init__(self, folder):
        self.folder, self.programs, self.resources = folder, {}, {}

    def launch(self, kernel, count, *arguments):
        key = kernel, cuda.layout(arguments)
        if key not in self.programs:
            self.programs[key] = self.build(*key)
        _, parameters, thread, block = self.programs[key]
        words = [count, *cuda.words(arguments)]
        assert len(words) == parameters
        for block.value in range(count + 1):  # A grid may have threads to spare.
            thread(*words)

    def build(self, kernel, layout):
        from numba.cuda.cudadrv import nvvm

        with patch.object(nvvm, "compile_ir", wraps=nvvm.compile_ir) as compile_ir:
            code = ptx._compile(kernel, cuda.numba_type(*layout), (9, 0))
        self.resources.setdefault(kernel, self.assemble(code))
        name = cuda.entry_name(code)
        parameters = re.findall(r"\.param \.(\w+)", code[code.index(".entry") :].partition(")")[0])
        assert set(parameters) == {"u64"}
        engine = for_this_cpu(compile_ir.call_args.args[0])
        thread = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * len(parameters))(
            engine.get_function_address(name)
        )
        return (
            engine,
            len(parameters),
            thread,
            ctypes.c_int32.from_address(engine.get_global_value_address("block")),
        )

    def assemble(self, code):
        """Return registers, bytes of stack, and bytes of spill stores in all functions together."""
        (self.folder / "kernel.ptx").write_text(code)
        command = [PTXAS, "-c", "-v", "-arch=sm_90", f"-maxrregcount={cuda._MAX_REGISTERS}", "kernel.ptx"]
        log = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=True).stderr
        linker = cuda.linker(code, "sm_90")
        assert bytes(linker.link("cubin").code).startswith(b"\x7fELF")
        registers, stack = re.findall(r"used (\d+) registers.* (\d+) stack", linker.get_info_log())[-1]
        return int(registers), int(stack), sum(map(int, re.findall(r"(\d+) bytes spill stores", log)))


def for_this_cpu(modules):
    machine = llvm.Target.from_default_triple().create_target_machine(opt=0, jit=True)
    whole = None
    for text in [*modules, REGISTERS]:
        text = re.sub(r"^target .*|^!nvvm.*", "", text, flags=re.MULTILINE)
        text = text.replace("llvm.nvvm.read.ptx.sreg.", "").replace(
            "__nv_", ""
        )  # libdevice's names are libm's.
        module = llvm.parse_assembly(text.replace("linkonce_odr", "weak_odr"))
        whole = module if whole is None else (whole.link_in(module), whole)[1]
    whole.triple = machine.triple
    engine = llvm.create_mcjit_compiler(whole, machine)
    engine.finalize_object()
    return engine
