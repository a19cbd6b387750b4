package io.lanework.codegen;

import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassSignature;
import java.lang.classfile.attribute.SignatureAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Writes the one class of the Spark adapter that javac cannot compile: {@code abstract class JavaExchange<T> extends ShuffleExchangeExec}, with
 * nothing but a constructor. Scala has given Spark's exchanges a final method without its generic signature, so javac refuses any
 * subclass. It takes one that extends this class as a raw type, since that erases the signatures above it too.
 */
public final class ExchangeBase {
    private static final String NAME = "io/lanework/spark/internal/columnar/JavaExchange";
    private static final ClassDesc PARENT = inSparkSql("execution.exchange.ShuffleExchangeExec");
    private static final MethodTypeDesc CONSTRUCTOR = MethodTypeDesc.of(
            CD_void,
            inSparkSql("catalyst.plans.physical.Partitioning"),
            inSparkSql("execution.SparkPlan"),
            inSparkSql("execution.exchange.ShuffleOrigin"),
            ClassDesc.of("scala.Option"),
            CD_boolean);

    private ExchangeBase() {}

    private static ClassDesc inSparkSql(String name) {
        return ClassDesc.of("org.apache.spark.sql." + name);
    }

    /** Takes the folder of the adapter's classes. */
    public static void main(String[] arguments) throws IOException {
        Path file = Path.of(arguments[0], NAME + ".class");
        Files.createDirectories(file.getParent());
        ClassFile.of()
                .buildTo(
                        file,
                        ClassDesc.ofInternalName(NAME),
                        type -> type.withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_ABSTRACT | ClassFile.ACC_SUPER)
                                .withSuperclass(PARENT)
                                .with(SignatureAttribute.of(
                                        ClassSignature.parseFrom("<T:Ljava/lang/Object;>" + PARENT.descriptorString())))
                                .withMethodBody(
                                        INIT_NAME,
                                        CONSTRUCTOR,
                                        ClassFile.ACC_PROTECTED,
                                        code -> code.aload(0)
                                                .aload(1)
                                                .aload(2)
                                                .aload(3)
                                                .aload(4)
                                                .iload(5)
                                                .invokespecial(PARENT, INIT_NAME, CONSTRUCTOR)
                                                .return_()));
    }
}
