package io.lanework.bench.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.kernels.Simd;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

@Tag("slow")
class DemoTest {
    private final StringWriter text = new StringWriter();

    private int run(String... arguments) {
        return new CommandLine(new Demo())
                .setOut(new PrintWriter(text))
                .setErr(new PrintWriter(text))
                .execute(arguments);
    }

    @Test
    void findsAnOrderForEachLineItemByEachAlgorithm() {
        assertThat(run("--scale", "0.01", "--threads", "3")).isZero();
        assertThat(text.toString())
                .contains(Simd.describe(), "the same 60,175 matches")
                .containsPattern("RADIX_HASH +3 .*x\\R")
                .containsPattern("HashMap +3 .* 1.0x\\R")
                .contains("fastutil's map", "M_WAY", "NO_PARTITION_HASH");
    }

    @Test
    void namesAnOptionThatIsOutOfRange() {
        assertThat(run("--scale", "0")).isEqualTo(2);
        assertThat(run("--scale", "1e6")).isEqualTo(2);
        assertThat(run("--threads", "0")).isEqualTo(2);
        assertThat(text.toString()).containsSubsequence("--scale is 0.0", "--scale is 1000000.0", "--threads is 0");
    }
}
