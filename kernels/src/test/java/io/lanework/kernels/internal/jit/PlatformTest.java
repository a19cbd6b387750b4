package io.lanework.kernels.internal.jit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The choice of width and operations, for hardware that need not be present. */
class PlatformTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            amd64   |  512 |     | 512 bits on AVX-512 | ''
            amd64   |  512 | 128 | 128 bits on AVX-512 | LONG_SHUFFLES
            x86_64  |  256 |     | 256 bits on AVX2    | FAST_LONG_MULTIPLY
            amd64   |  128 |     | 128 bits on SSE     | LONG_SHUFFLES COMPRESS FAST_LONG_MULTIPLY
            aarch64 |  128 |     | 128 bits on NEON    | TWO_VECTOR_SHUFFLES COMPRESS FAST_LONG_MULTIPLY
            aarch64 |  128 |     | 128 bits on SVE     | TWO_VECTOR_SHUFFLES
            ppc64le |  128 |     | 128 bits on ppc64le | LONG_SHUFFLES TWO_VECTOR_SHUFFLES COMPRESS LONG_MULTIPLY FAST_LONG_MULTIPLY
            aarch64 |  256 |     | 256 bits on SVE     | TWO_VECTOR_SHUFFLES
            aarch64 | 2048 |     | 512 bits on SVE     | TWO_VECTOR_SHUFFLES
            """)
    void choosesByArchitectureAndWidth(String architecture, int hardware, String asked, String path, String lacking) {
        Platform platform = Platform.choose(architecture, hardware, path.endsWith("SVE"), asked, SimdMode.AUTO);
        assertThat(platform.toString()).startsWith("vector path, " + path);
        assertThat(Arrays.stream(CpuFeature.values())
                        .filter(need -> !platform.has(need))
                        .map(CpuFeature::name)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(lacking);
    }

    @Test
    void emulatesAWidthThatTheCpuLacksOnlyIfRequired() {
        assertThat(Platform.choose("amd64", 256, false, "512", SimdMode.AUTO))
                .hasToString("scalar path (this CPU has no 512-bit vectors)");
        assertThat(Platform.choose("arm", 64, false, null, SimdMode.AUTO).bits())
                .isZero();
        assertThat(Platform.choose("amd64", 256, false, "512", SimdMode.REQUIRED)
                        .toString())
                .contains("512 bits", "emulated");
    }

    @Test
    void refusesOtherWidths() {
        assertThatIllegalStateException()
                .isThrownBy(() -> Platform.choose("amd64", 512, false, "64", SimdMode.AUTO))
                .withMessage("lanework.vectorBits is \"64\", but must be 128, 256 or 512");
    }
}
