package io.lanework.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.lanework.fixtures.InDefaultMode;
import io.lanework.fixtures.NewJvm;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.VectorPath;
import io.lanework.kernels.internal.jit.KernelCatalog;
import io.lanework.kernels.internal.scan.Scan;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The choice of the path, and what is said of it. */
@OnEveryPath
class SimdTest {
    /** A user's program, for a JVM of its own: the path is chosen once in each. */
    static final class Program {
        public static void main(String[] arguments) {
            MemorySegment values = MemorySegment.ofArray(new int[] {1, 2, 3});
            System.out.println("total " + PrefixSums.inclusiveInts(values, values));
            switch (arguments[0]) {
                case "end" -> {
                    return;
                }
                case "keepWorking" -> {
                    MemorySegment many = Arena.ofAuto().allocate(1 << 16);
                    for (int call = 0; call < 10_000_000 && !Scan.of(4).runsVectors(); call++) {
                        PrefixSums.inclusiveInts(many, many);
                    }
                }
                case "warmUp" -> {
                    Simd.warmUpFor(KernelGroup.PARTITIONING);
                    System.out.println("achieved: " + Simd.warmUpFor(KernelGroup.PARTITIONING));
                }
                case "warmUpVirtually" -> {
                    Executor virtual = Thread::startVirtualThread;
                    System.out.println("achieved: "
                            + Simd.warmUpAsync(virtual, KernelGroup.PARTITIONING)
                                    .join());
                }
                default -> {}
            }
            System.out.println("total " + PrefixSums.inclusiveInts(values, values));
            System.out.println(Simd.describe());
            System.out.println(Simd.status().kernels());
            System.out.println("on vectors: " + Scan.of(4).runsVectors());
        }
    }

    private static final int ALL = VectorPath.KERNELS.size();
    private static final int IN_GROUP =
            KernelCatalog.kernels(List.of(KernelGroup.PARTITIONING)).size();

    private static String onVectors(int kernels) {
        return "%d of %d kernels run vectors, %d cold".formatted(kernels, ALL, ALL - kernels);
    }

    private static String run(String flags, String task) throws IOException {
        return NewJvm.run(List.of(flags.replace("MODULE", NewJvm.VECTOR_MODULE).split(" ")), Program.class, task);
    }

    @Test
    void describesThePathOfThisJvm() {
        assertThat(Simd.describe())
                .startsWith(VectorPath.BITS == 0 ? "scalar path (" : "vector path, " + VectorPath.BITS + " bits on ")
                .contains(Simd.status().kernels(KernelState.VECTOR).size() + " of " + ALL + " kernels run vectors");
    }

    @ParameterizedTest
    @InDefaultMode
    @CsvSource(delimiter = '|', textBlock = """
            -Dlanework.simd=auto                      | the JVM was started without --add-modules jdk.incubator.vector
            MODULE -XX:TieredStopAtLevel=0            | the C2 compiler is off; remove -XX:TieredStopAtLevel=0
            MODULE -XX:TieredStopAtLevel=1            | the C2 compiler is off; remove -XX:TieredStopAtLevel=1
            MODULE -XX:TieredStopAtLevel=2            | the C2 compiler is off; remove -XX:TieredStopAtLevel=2
            MODULE -XX:TieredStopAtLevel=3            | the C2 compiler is off; remove -XX:TieredStopAtLevel=3
            MODULE -XX:-UseCompiler                   | the C2 compiler is off; remove -Xint or -XX:-UseCompiler
            MODULE -Xint                              | the C2 compiler is off; remove -Xint
            MODULE -XX:CompilationMode=quick-only     | the C2 compiler is off; remove -XX:CompilationMode=quick-only
            MODULE -XX:+NeverActAsServerClassMachine  | the C2 compiler is off
            """)
    @Tag("slow")
    void fallsBackWithOneWarning(String flags, String reason) throws IOException {
        assumeFalse(
                flags.contains("NeverActAsServer") && Runtime.version().feature() >= 27,
                "JDK 27 has dropped that flag");
        assertThat(run(flags, "warmUp"))
                .containsOnlyOnce("Lanework runs scalar code")
                .contains("Lanework runs scalar code: " + reason, "total 6", "total 10", "scalar path (" + reason)
                .contains(
                        "0 of %d kernels run vectors, %<d unsupported".formatted(ALL),
                        "int scan: UNSUPPORTED (" + reason)
                .contains("on vectors: false");
    }

    @ParameterizedTest
    @InDefaultMode
    @CsvSource(delimiter = '|', textBlock = """
            MODULE -Dlanework.simd=scalar    | scalar path (lanework.simd=scalar)           | on vectors: false
            MODULE -Dlanework.vectorBits=128 | 128 bits on                                  | int scan: COLD
            MODULE -XX:-TieredCompilation    | 0 of ALL kernels run vectors, ALL cold       | vector path
            MODULE -XX:MaxDirectMemorySize=1k | total 10                                    | vector path
            MODULE -Dlanework.simd=required  | ALL of ALL kernels run vectors               | on vectors: true
            -Dlanework.simd=required         | lanework.simd is required, but the JVM       | IllegalStateException
            MODULE -Dlanework.simd=required -XX:TieredStopAtLevel=3 | required, but the C2  | IllegalStateException
            MODULE -Dlanework.simd=fast      | "fast", but must be auto, required or scalar | IllegalStateException
            """)
    @Tag("slow")
    void obeysItsProperties(String flags, String message, String outcome) throws IOException {
        assertThat(run(flags, "describe"))
                .contains(message.replace("ALL", "" + ALL), outcome)
                .doesNotContain("Lanework runs scalar code");
    }

    @Test
    @InDefaultMode
    void aShortProgramLoadsNoVectorsAndNoManagement() throws IOException {
        assertThat(run("MODULE -Xlog:class+load", "end"))
                .contains("total 6", "io.lanework.kernels.PrefixSums source")
                .doesNotContain("jdk.incubator.vector.", "java.lang.management.");
    }

    @Test
    @InDefaultMode
    @Tag("slow")
    void aCallerWhoKeepsWorkingReachesVectorsInWhatItUses() throws IOException {
        assertThat(run("MODULE", "keepWorking")).contains("on vectors: true", onVectors(1));
    }

    @ParameterizedTest
    @InDefaultMode
    @CsvSource(delimiter = '|', textBlock = """
            MODULE                                                | warmUp
            MODULE                                                | warmUpVirtually
            MODULE --limit-modules=java.base,jdk.incubator.vector | warmUp
            """)
    @Tag("slow")
    void warmsUpOnlyTheNamedGroupOnAnyThreadAndRuntime(String flags, String task) throws IOException {
        assertThat(run(flags, task))
                .contains("achieved: %d of %<d kernels run vectors".formatted(IN_GROUP), onVectors(IN_GROUP))
                .contains("total 10", "on vectors: true");
    }

    @Test
    @InDefaultMode
    @Tag("slow")
    void givesUpOnceOnAKernelThatStaysBoxed() throws IOException {
        String excluded = "-XX:CompileCommand=quiet -XX:CompileCommand=exclude,*.VectorIntScan::exclusive";
        assertThat(run("MODULE " + excluded, "warmUp"))
                .containsOnlyOnce("Lanework gives up on vectors for [int scan]")
                .contains(
                        "achieved: %d of %d kernels run vectors, 1 given up".formatted(IN_GROUP - 1, IN_GROUP),
                        "int scan: GIVEN_UP",
                        "total 10")
                .contains("on vectors: false");
    }

    @ParameterizedTest
    @InDefaultMode
    @CsvSource({"VectorShape,preferredShape", "VectorShuffle,iota", "VectorOperators,ADD"})
    @Tag("slow")
    void survivesAVectorApiThatHasChanged(String type, String member, @TempDir Path patch) throws IOException {
        String file = "jdk/incubator/vector/" + type + ".class";
        ClassFile format = ClassFile.of();
        byte[] changed = format.transformClass(
                format.parse(Path.of(URI.create("jrt:/jdk.incubator.vector/" + file))),
                ClassTransform.dropping(element -> switch (element) {
                    case FieldModel field -> field.fieldName().equalsString(member);
                    case MethodModel method -> method.methodName().equalsString(member);
                    default -> false;
                }));
        Files.createDirectories(patch.resolve(file).getParent());
        Files.write(patch.resolve(file), changed);
        String flags = "MODULE --patch-module=jdk.incubator.vector=" + patch;

        assertThat(run(flags, "warmUp"))
                .containsOnlyOnce("Lanework runs scalar code")
                .contains("is not the one that Lanework was built for", "int scan: UNSUPPORTED", "total 10");
        assertThat(run(flags + " -Dlanework.simd=required", "warmUp"))
                .contains("IllegalStateException: lanework.simd is required, but the Vector API")
                .doesNotContain("total 10");
    }
}
