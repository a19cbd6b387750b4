package io.lanework.hash;

import static io.lanework.kernels.ColumnType.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@OnEveryPath
class BadInputTest {
    /** Every way to turn a column into an output. */
    enum Call {
        HASH,
        CHAIN,
        PARTITION,
        PROBE,
        GROUP,
        FIND;

        void run(Column column, MemorySegment out, Workspace workspace) {
            switch (this) {
                case HASH -> Hashes.defaultHash().hash(List.of(column), out, workspace);
                case CHAIN -> Hashes.xxh3().chain(List.of(column), out, workspace);
                case PARTITION -> Hashes.sparkPartitioner(5).assign(List.of(column), out, workspace);
                case PROBE -> BloomFilter.create(9, 0.1, Arena.ofAuto()).probe(column, out, workspace);
                case GROUP, FIND -> {
                    try (HashTable table =
                            HashTable.builder(column.type()).using(workspace).build()) {
                        int _ = this == GROUP ? table.groupIds(column, out) : table.find(column, out);
                    }
                }
            }
        }
    }

    private static final Workspace ALONE = Workspace.temporary();

    private static void refused(String message, ThrowingCallable call) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
    }

    @ParameterizedTest
    @EnumSource
    void refusesBadMemoryBeforeWriting(Call call, Sandbox sandbox) {
        long[] memory = new long[40];
        MemorySegment all = MemorySegment.ofArray(memory);
        Column column = Column.ofLongs(all.asSlice(0, 160));
        MemorySegment out = all.asSlice(160);
        refused("too small", () -> call.run(column, out.asSlice(0, 2), ALONE));
        refused("overlaps", () -> call.run(column, all.asSlice(159), ALONE));
        refused("validity", () -> call.run(column.withValidity(out, 0), out, ALONE));
        refused("read-only", () -> call.run(column, out.asReadOnly(), ALONE));

        Column confined;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment segment = arena.allocate(160);
            confined = Column.ofLongs(segment);
            Workspace two = sandbox.workspace(2);
            assertThatThrownBy(() -> call.run(confined, out, two))
                    .isInstanceOf(WrongThreadException.class)
                    .hasMessageContaining("Arena.ofShared()");
            assertThatThrownBy(() -> call.run(column, segment, two)).isInstanceOf(WrongThreadException.class);
        }
        assertThatIllegalStateException()
                .isThrownBy(() -> call.run(confined, out, ALONE))
                .withMessageContaining("closed");
        assertThatThrownBy(() -> call.run(column, out, ALONE.cancelledWhen(() -> true)))
                .isInstanceOf(CancellationException.class);
        assertThat(memory).containsOnly(0);
    }

    @ParameterizedTest
    @EnumSource
    void refusesBadOffsetsUnlessTheirRowsAreNull(Call call, Sandbox sandbox) {
        for (Memory memory : Memory.values()) {
            for (long offset : new long[] {1, -1, 41, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE}) {
                MemorySegment data = sandbox.allocate(memory, 40);
                MemorySegment offsets = sandbox.copy(memory, 8, new long[] {0, 3, offset, 7, 40});
                Column column = Column.ofLargeBinary(offsets, data);
                MemorySegment out = sandbox.allocate(memory, 32);
                refused("the offsets of row 1", () -> call.run(column, out, ALONE));

                MemorySegment validity = MemorySegment.ofArray(new byte[] {0b1001});
                call.run(column.withValidity(validity, 0), out, ALONE);
                Column good = Column.ofBinary(MemorySegment.ofArray(new int[] {0, 3, 5, 7, 40}), data);
                MemorySegment expected = sandbox.allocate(memory, 32);
                call.run(good.withValidity(validity, 0), expected, ALONE);
                assertThat(out.mismatch(expected)).isEqualTo(-1);
            }
        }
    }

    @Test
    void refusesColumnsThatMakeNoKey() {
        Column ints = Column.of(new int[3]);
        refused("columns is empty", Hashes::hash);
        refused("columns[1] has 2 rows, but columns[0] has 3", () -> Hashes.hash(ints, ints.slice(0, 2)));
        refused("takes one", () -> Hashes.kafkaPartitioner(3).assign(ints, ints));
        refused("FLOAT", () -> Hashes.icebergPartitioner(3).assign(Column.of(new float[1])));
        refused("BINARY", () -> Hashes.icebergDecimalPartitioner(3).assign(Column.of("1.5")));
        refused("partitions is 0", () -> Hashes.sparkPartitioner(0));
        refused("seed", () -> Hashes.murmur3().withSeed(1L << 32));
    }

    @Test
    void refusesBadFilters() {
        MemorySegment bitset = MemorySegment.ofArray(new long[8]);
        Column keys = Column.of(new long[8]);
        refused("no multiple of 32", () -> BloomFilter.wrap(bitset.asSlice(8)));
        refused("bitset is 0", () -> BloomFilter.wrap(bitset.asSlice(64)));
        refused(
                "bitset is read-only",
                () -> BloomFilter.wrap(bitset.asReadOnly()).insert(keys));
        refused("bitset overlaps keys", () -> BloomFilter.wrap(bitset).insert(Column.ofLongs(bitset)));
        refused("bitmap overlaps bitset", () -> BloomFilter.wrap(bitset).probe(keys, bitset));
        refused(
                "hashes has 4 bytes",
                () -> BloomFilter.wrap(bitset).insertHashes(MemorySegment.ofArray(new int[1]), ALONE));
        refused("distinctKeys is -1", () -> BloomFilter.bytesFor(-1, 0.5));
        refused("allow a higher rate", () -> BloomFilter.bytesFor(Long.MAX_VALUE, 0.5));
        for (double rate : new double[] {0, 1, Double.NaN}) {
            refused("falsePositiveRate is " + rate, () -> BloomFilter.bytesFor(10, rate));
        }
    }

    @Test
    void refusesMisuseOfATable() {
        Column keys = Column.of(new long[] {1, 2});
        refused("types is empty", HashTable::builder);
        refused("expectedKeys is -1", () -> HashTable.builder(LONG).expectedKeys(-1));
        HashTable table = HashTable.builder(LONG).build();
        refused("the types [INT], but the table was built for [LONG]", () -> table.insert(Column.of(new int[1])));
        refused("the types [LONG, LONG]", () -> table.insert(List.of(keys, keys)));
        refused("column is 1", () -> table.keys(1, Arena.ofAuto()));
        assertThatThrownBy(CompletableFuture.runAsync(() -> table.insert(keys), task -> new Thread(task).start())::join)
                .hasCauseInstanceOf(WrongThreadException.class)
                .hasMessageContainingAll("Workspace.temporary()", "build it with a workspace");
        assertThat(table.insert(keys)).isEqualTo(2);
        table.close();
        table.close();
        assertThatIllegalStateException().isThrownBy(() -> table.insert(keys)).withMessageContaining("table is closed");
    }
}
