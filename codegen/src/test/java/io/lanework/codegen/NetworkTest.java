package io.lanework.codegen;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs networks on zeros and ones: one that sorts all such inputs sorts any. */
class NetworkTest {
    /** Registers whose slots hold one bit for each of 64 inputs, so that minimum is AND and maximum is OR. */
    private record Machine(int lanes, List<UnaryOperator<long[]>> program) implements Network.Steps {
        Machine(int lanes) {
            this(lanes, new ArrayList<>());
        }

        @Override
        public void exchange(int low, int high) {
            program.add(slots -> {
                for (int lane = 0; lane < lanes; lane++) {
                    long least = slots[low * lanes + lane] & slots[high * lanes + lane];
                    slots[high * lanes + lane] |= slots[low * lanes + lane];
                    slots[low * lanes + lane] = least;
                }
                return slots;
            });
        }

        @Override
        public void move(int[] sources, int lanes) {
            assertThat(IntStream.of(sources).distinct().count()).isEqualTo(sources.length);
            for (int first = 0; first < sources.length; first += lanes) {
                assertThat(Arrays.stream(sources, first, first + lanes)
                                .map(slot -> slot / lanes)
                                .distinct()
                                .count())
                        .isLessThanOrEqualTo(2);
            }
            program.add(slots -> {
                long[] moved = new long[slots.length];
                Arrays.setAll(moved, slot -> slots[sources[slot]]);
                return moved;
            });
        }

        void assertSorts(int size, int inputs, Bit bit) {
            for (int first = 0; first < inputs; first += Long.SIZE) {
                long[] slots = new long[size];
                for (int input = first; input < Math.min(inputs, first + Long.SIZE); input++) {
                    for (int slot = 0; slot < size; slot++) {
                        slots[slot] |= bit.of(input, slot) ? 1L << input : 0;
                    }
                }
                for (UnaryOperator<long[]> step : program) {
                    slots = step.apply(slots);
                }
                long oneBeforeZero = 0;
                for (int slot = 1; slot < size; slot++) {
                    oneBeforeZero |= slots[slot - 1] & ~slots[slot];
                }
                assertThat(oneBeforeZero).isZero();
            }
        }
    }

    private interface Bit {
        boolean of(int input, int slot);
    }

    static Stream<Arguments> shapes() {
        return Stream.of(2, 4, 8, 16)
                .flatMap(registers -> Stream.of(1, 2, 4, 8, 16).map(lanes -> Arguments.of(registers, lanes)));
    }

    /** Tries all inputs of up to 16 slots, which covers each list of comparators, and a scrambled sample beyond. */
    @ParameterizedTest
    @MethodSource("shapes")
    void sorts(int registers, int lanes) {
        Machine machine = new Machine(lanes);
        new Network(registers, lanes, machine).sort();
        int size = registers * lanes;
        if (size <= 16) {
            machine.assertSorts(size, 1 << size, (input, slot) -> ((input >> slot) & 1) == 1);
        } else {
            machine.assertSorts(size, 4096, (input, slot) -> {
                long scrambled = (input * 256L + slot) * 0x9E3779B97F4A7C15L;
                return (((scrambled ^ (scrambled >>> 32)) * 0x9E3779B97F4A7C15L) >>> 52) < input;
            });
        }
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void sortsEverySequenceThatRisesAndFalls(int registers, int lanes) {
        Machine machine = new Machine(lanes);
        new Network(registers, lanes, machine).sortBitonic();
        int size = registers * lanes;
        machine.assertSorts(size, size * size, (input, slot) -> slot >= input / size && slot <= input % size);
    }
}
