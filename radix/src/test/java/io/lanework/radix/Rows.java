package io.lanework.radix;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Keys, what travels with them, and room for both to be moved to. */
final class Rows {
    enum Cargo {
        NOTHING(0),
        ROW_IDS(4),
        INTS(4),
        LONGS(8);

        final int width;

        Cargo(int width) {
            this.width = width;
        }
    }

    final Column keys;
    final Column payloads;
    final MemorySegment outKeys;
    final MemorySegment outPayloads;

    private final long[] keyValues;
    private final long[] payloadValues;
    private final Cargo cargo;

    Rows(long[] keyValues, int width, Cargo cargo, Memory in, Memory out, SplittableRandom random, Sandbox sandbox) {
        this.keyValues = keyValues;
        this.cargo = cargo;
        payloadValues = IntStream.range(0, keyValues.length)
                .mapToLong(
                        row -> cargo == Cargo.LONGS ? random.nextLong() : cargo == Cargo.INTS ? random.nextInt() : row)
                .toArray();
        keys = column(keyValues, width, in, sandbox);
        payloads = column(payloadValues, Math.max(4, cargo.width), in, sandbox);
        outKeys = sandbox.allocate(out, (long) width * keyValues.length);
        outPayloads = sandbox.allocate(out, (long) cargo.width * keyValues.length);
    }

    static Rows anywhere(long[] keys, int width, Cargo cargo, SplittableRandom random, Sandbox sandbox) {
        Memory in = Memory.forTurn(random.nextInt(3));
        return new Rows(keys, width, cargo, in, Memory.forTurn(random.nextInt(3)), random, sandbox);
    }

    private static Column column(long[] values, int width, Memory memory, Sandbox sandbox) {
        MemorySegment segment = sandbox.copy(memory, width, values).asReadOnly();
        return width == 4 ? Column.ofInts(segment) : Column.ofLongs(segment);
    }

    /** Checks the outputs against the JDK's stable sort. */
    void assertOrderedBy(IntToLongFunction rankOfRow) {
        int[] order = IntStream.range(0, keyValues.length)
                .boxed()
                .sorted(Comparator.comparingLong(rankOfRow::applyAsLong))
                .mapToInt(row -> row)
                .toArray();
        assertThat(Sandbox.read(outKeys, keys.type().byteSize()))
                .isEqualTo(Arrays.stream(order).mapToLong(row -> keyValues[row]).toArray());
        if (cargo != Cargo.NOTHING) {
            assertThat(Sandbox.read(outPayloads, cargo.width))
                    .isEqualTo(Arrays.stream(order)
                            .mapToLong(row -> payloadValues[row])
                            .toArray());
        }
    }
}
