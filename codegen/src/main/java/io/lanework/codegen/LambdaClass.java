package io.lanework.codegen;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;

/**
 * The class that the JVM would spin for one lambda or method reference.
 *
 * @param host the class whose nest it joins, so that it may call private methods
 * @param site takes the captured values, and returns the functional interface
 */
record LambdaClass(ClassDesc name, ClassDesc host, InvokeDynamicInstruction site) {
    /** The static method that takes the place of the {@code invokedynamic}. */
    static final String FACTORY = "capture";

    private static final String INSTANCE = "INSTANCE";

    /** Whether this is a plain lambda that needs no conversions but casts. The JVM links the others as usual. */
    boolean isSimple() {
        if (!site.bootstrapMethod().methodName().equals("metafactory")) {
            return false;
        }
        MethodTypeDesc target = target().invocationType();
        boolean simple = method().returnType().equals(CD_void) || isCast(target.returnType(), method().returnType());
        for (int i = 0; i < method().parameterCount(); i++) {
            simple &= isCast(method().parameterType(i), target.parameterType(captures() + i));
        }
        return simple;
    }

    private static boolean isCast(ClassDesc from, ClassDesc to) {
        return from.equals(to) || (!from.isPrimitive() && !to.isPrimitive());
    }

    /** The erased type of the interface's method. */
    private MethodTypeDesc method() {
        return (MethodTypeDesc) site.bootstrapArgs().get(0);
    }

    private DirectMethodHandleDesc target() {
        return (DirectMethodHandleDesc) site.bootstrapArgs().get(1);
    }

    private int captures() {
        return site.typeSymbol().parameterCount();
    }

    private ClassDesc captured(int index) {
        return site.typeSymbol().parameterType(index);
    }

    void build(ClassBuilder type) {
        type.withFlags(ClassFile.ACC_FINAL | ClassFile.ACC_SYNTHETIC)
                .withInterfaceSymbols(site.typeSymbol().returnType())
                .with(NestHostAttribute.of(host));
        for (int i = 0; i < captures(); i++) {
            type.withField("captured" + i, captured(i), ClassFile.ACC_PRIVATE | ClassFile.ACC_FINAL);
        }
        type.withMethodBody(INIT_NAME, constructor(), ClassFile.ACC_PRIVATE, this::storeCaptures);
        type.withMethodBody(site.name().stringValue(), method(), ClassFile.ACC_PUBLIC, this::callTarget);
        if (captures() > 0) {
            type.withMethodBody(
                    FACTORY,
                    site.typeSymbol(),
                    ClassFile.ACC_STATIC,
                    code -> create(code).areturn());
            return;
        }
        type.withField(INSTANCE, name, ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC | ClassFile.ACC_FINAL);
        type.withMethodBody(
                CLASS_INIT_NAME,
                MTD_void,
                ClassFile.ACC_STATIC,
                code -> create(code).putstatic(name, INSTANCE, name).return_());
        type.withMethodBody(
                FACTORY,
                site.typeSymbol(),
                ClassFile.ACC_STATIC,
                code -> code.getstatic(name, INSTANCE, name).areturn());
    }

    private MethodTypeDesc constructor() {
        return site.typeSymbol().changeReturnType(CD_void);
    }

    private CodeBuilder create(CodeBuilder code) {
        code.new_(name).dup();
        for (int i = 0; i < captures(); i++) {
            code.loadLocal(TypeKind.from(captured(i)), code.parameterSlot(i));
        }
        return code.invokespecial(name, INIT_NAME, constructor());
    }

    private void storeCaptures(CodeBuilder code) {
        code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
        for (int i = 0; i < captures(); i++) {
            code.aload(0).loadLocal(TypeKind.from(captured(i)), code.parameterSlot(i));
            code.putfield(name, "captured" + i, captured(i));
        }
        code.return_();
    }

    private void callTarget(CodeBuilder code) {
        DirectMethodHandleDesc target = target();
        if (target.kind() == DirectMethodHandleDesc.Kind.CONSTRUCTOR) {
            code.new_(target.owner()).dup();
        }
        for (int i = 0; i < captures(); i++) {
            code.aload(0).getfield(name, "captured" + i, captured(i));
        }
        for (int i = 0; i < method().parameterCount(); i++) {
            code.loadLocal(TypeKind.from(method().parameterType(i)), code.parameterSlot(i));
            cast(code, method().parameterType(i), target.invocationType().parameterType(captures() + i));
        }
        MethodTypeDesc type = MethodTypeDesc.ofDescriptor(target.lookupDescriptor());
        switch (target.kind()) {
            case STATIC, INTERFACE_STATIC ->
                code.invokestatic(target.owner(), target.methodName(), type, target.isOwnerInterface());
            case CONSTRUCTOR -> code.invokespecial(target.owner(), INIT_NAME, type);
            case INTERFACE_VIRTUAL, INTERFACE_SPECIAL ->
                code.invokeinterface(target.owner(), target.methodName(), type);
            default -> code.invokevirtual(target.owner(), target.methodName(), type);
        }
        cast(code, target.invocationType().returnType(), method().returnType());
        code.return_(TypeKind.from(method().returnType()));
    }

    private static void cast(CodeBuilder code, ClassDesc from, ClassDesc to) {
        if (!to.isPrimitive() && !to.equals(from) && !to.equals(CD_Object)) {
            code.checkcast(to);
        }
    }
}
