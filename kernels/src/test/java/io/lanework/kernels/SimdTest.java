package io.lanework.kernels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.VectorPath;
import io.lanework.kernels.internal.scan.Scan;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@OnEveryPath
class SimdTest {
    private static final String MODULE = "--add-modules=jdk.incubator.vector";

    /** A user's program, for a JVM of its own: the path is chosen once in each. */
    static final class Program {
        public static void main(String[] arguments) {
            MemorySegment values = MemorySegment.ofArray(new int[] {1, 2, 3});
            System.out.println("total " + PrefixSums.inclusiveInts(values, values));
            System.out.println("total " + PrefixSums.inclusiveInts(values, values));
            System.out.println(Simd.describe());
            if (arguments[0].equals("keepWorking")) {
                MemorySegment many = Arena.ofAuto().allocate(1 << 16);
                for (int call = 0; call < 10_000_000 && !Scan.of(4).runsVectors(); call++) {
                    PrefixSums.inclusiveInts(many, many);
                }
            }
            System.out.println("on vectors: " + Scan.of(4).runsVectors());
        }
    }

    private static String run(String flags, String task) throws IOException {
        assumeTrue(VectorPath.BITS == 0, "one test JVM starts the others");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(flags.replace("MODULE", MODULE).split(" ")));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Program.class.getName(), task));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }

    @Test
    void describesThePathOfThisJvm() {
        assertThat(Simd.describe())
                .startsWith(VectorPath.BITS == 0 ? "scalar path (" : "vector path, " + VectorPath.BITS + " bits on ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -Dlanework.simd=auto          | the JVM was started without --add-modules jdk.incubator.vector
            MODULE -XX:TieredStopAtLevel=1 | the C2 compiler is off
            """)
    void fallsBackWithOneWarning(String flags, String reason) throws IOException {
        assertThat(run(flags, "stop"))
                .containsOnlyOnce("Lanework runs scalar code: " + reason)
                .contains("total 6", "total 10", "scalar path (" + reason, "on vectors: false");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MODULE -Dlanework.simd=scalar   | scalar path (lanework.simd=scalar)            | on vectors: false
            MODULE -Dlanework.vectorBits=128 | 128 bits on                                  | on vectors: false
            MODULE -Dlanework.simd=required | the widest this CPU offers                    | on vectors: true
            -Dlanework.simd=required        | lanework.simd is required, but the JVM        | IllegalStateException
            MODULE -Dlanework.simd=fast     | "fast", but must be auto, required or scalar  | IllegalStateException
            """)
    void obeysItsProperties(String flags, String message, String outcome) throws IOException {
        assertThat(run(flags, "stop")).contains(message, outcome).doesNotContain("Lanework runs scalar code");
    }

    @Test
    void aCallerWhoKeepsWorkingReachesVectors() throws IOException {
        assertThat(run(MODULE, "keepWorking")).contains("on vectors: true");
    }
}
