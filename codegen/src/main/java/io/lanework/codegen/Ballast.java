package io.lanework.codegen;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.RuntimeVisibleTypeAnnotationsAttribute;
import java.lang.classfile.instruction.InvokeInstruction;

/** Replaces a method's call of {@code Inlining.standAlone()} by dead code at its end. No annotation against inlining is public. */
final class Ballast implements CodeTransform {
    /** C2 inlines up to this much bytecode. */
    private static final int INLINED_BYTES = 325;

    static boolean isWantedIn(MethodModel method) {
        return method.code().stream().flatMap(code -> code.elementStream()).anyMatch(Ballast::isMarker);
    }

    private static boolean isMarker(CodeElement element) {
        return element instanceof InvokeInstruction call
                && call.owner().name().equalsString("io/lanework/kernels/internal/jit/Inlining")
                && call.name().equalsString("standAlone");
    }

    @Override
    public void accept(CodeBuilder code, CodeElement element) {
        if (isMarker(element)) {
            code.nop(); // its line's number needs an instruction
        } else if (!(element instanceof RuntimeVisibleTypeAnnotationsAttribute)) { // their offsets would be stale
            code.with(element);
        }
    }

    @Override
    public void atEnd(CodeBuilder code) {
        for (int i = 0; i < INLINED_BYTES; i++) {
            code.nop();
        }
        code.athrow();
    }
}
