package io.lanework.codegen;

import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassSignature;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.attribute.SignatureAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Writes the two classes of the Spark adapter that javac cannot compile: {@code abstract class JavaExchange<T> extends ShuffleExchangeExec}
 * and its like for broadcasts, with nothing but a constructor. Scala has given Spark's exchanges a final method without its generic
 * signature, so javac refuses any subclass. It takes one that extends such a class as a raw type, since that erases the signatures above it too.
 */
public final class ExchangeBase {
    private static final String PACKAGE = "io/lanework/spark/internal/exchange/";
    private static final ClassDesc PLAN = inSparkSql("execution.SparkPlan");
    private static final ClassDesc SHUFFLE = inSparkSql("execution.exchange.ShuffleExchangeExec");
    private static final ClassDesc BROADCAST = inSparkSql("execution.exchange.BroadcastExchangeExec");
    private static final MethodTypeDesc SHUFFLE_OF_4_2 = MethodTypeDesc.of(
            CD_void,
            inSparkSql("catalyst.plans.physical.Partitioning"),
            PLAN,
            inSparkSql("execution.exchange.ShuffleOrigin"),
            ClassDesc.of("scala.Option"));
    private static final MethodTypeDesc SHUFFLE_OF_4_3 = SHUFFLE_OF_4_2.insertParameterTypes(4, CD_boolean);
    private static final MethodTypeDesc NEW_BROADCAST =
            MethodTypeDesc.of(CD_void, inSparkSql("catalyst.plans.physical.BroadcastMode"), PLAN);

    private ExchangeBase() {}

    private static ClassDesc inSparkSql(String name) {
        return ClassDesc.of("org.apache.spark.sql." + name);
    }

    /** Takes the folder of the adapter's classes. */
    public static void main(String[] arguments) throws IOException {
        write(arguments[0], "JavaExchange", SHUFFLE, SHUFFLE_OF_4_3, ExchangeBase::newShuffle);
        write(
                arguments[0],
                "JavaBroadcastExchange",
                BROADCAST,
                NEW_BROADCAST,
                code -> code.aload(0)
                        .aload(1)
                        .aload(2)
                        .invokespecial(BROADCAST, INIT_NAME, NEW_BROADCAST)
                        .return_());
    }

    /** The last argument says whether this is Spark 4.2, whose constructor lacks {@code pipelined}. Only the call that runs is linked. */
    private static void newShuffle(CodeBuilder code) {
        code.aload(0)
                .aload(1)
                .aload(2)
                .aload(3)
                .aload(4)
                .iload(5)
                .ifThenElse(
                        older -> older.invokespecial(SHUFFLE, INIT_NAME, SHUFFLE_OF_4_2),
                        newer -> newer.iconst_0().invokespecial(SHUFFLE, INIT_NAME, SHUFFLE_OF_4_3))
                .return_();
    }

    private static void write(
            String folder, String name, ClassDesc parent, MethodTypeDesc constructor, Consumer<CodeBuilder> code)
            throws IOException {
        Path file = Path.of(folder, PACKAGE + name + ".class");
        Files.createDirectories(file.getParent());
        ClassFile.of()
                .buildTo(
                        file,
                        ClassDesc.ofInternalName(PACKAGE + name),
                        type -> type.withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_ABSTRACT | ClassFile.ACC_SUPER)
                                .withSuperclass(parent)
                                .with(SignatureAttribute.of(
                                        ClassSignature.parseFrom("<T:Ljava/lang/Object;>" + parent.descriptorString())))
                                .withMethodBody(INIT_NAME, constructor, ClassFile.ACC_PROTECTED, code));
    }
}
