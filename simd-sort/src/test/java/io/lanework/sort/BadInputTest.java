package io.lanework.sort;

import static io.lanework.sort.SortOrder.ASCENDING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.Column;
import io.lanework.kernels.MemoryLimitException;
import io.lanework.kernels.Workspace;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@OnEveryPath
class BadInputTest {
    private static final Workspace TEMPORARY = Workspace.temporary();

    private final int[] ints = {4, 3, 2, 1};
    private final MemorySegment keys = MemorySegment.ofArray(ints);
    private final Entries entries = Entries.ofInts(keys);
    private final Entries run = Entries.of(new int[] {1, 2});
    private final OrderBy three = OrderBy.of(Column.of(new long[] {9, 8, 7}));

    @AfterEach
    void nothingWasWritten() {
        assertThat(ints).containsExactly(4, 3, 2, 1);
    }

    private static void refused(String message, ThrowingCallable call) {
        refused(IllegalArgumentException.class, message, call);
    }

    private static void refused(Class<? extends Exception> type, String message, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(type).hasMessageContaining(message);
    }

    @Test
    void entries() {
        refused("keys has 12 bytes, which is no multiple of 8", () -> Sorts.sortLongs(keys.asSlice(4)));
        refused("keys is read-only", () -> Sorts.sortInts(keys.asReadOnly()));
        refused("payloads has 3 values", () -> entries.withPayloads(new int[3]));
        refused("payloads overlaps keys", () -> Sorts.sort(entries.withIntPayloads(keys)));
        MemorySegment readOnly = MemorySegment.ofArray(new long[4]).asReadOnly();
        refused("payloads is read-only", () -> Sorts.sort(entries.withLongPayloads(readOnly)));
        refused("count is 4, but must be from 0 to 3", () -> entries.slice(1, 4));
        refused("no unsigned order", () -> Sorts.sort(Entries.ofFloats(keys), ASCENDING.unsigned(), TEMPORARY));
        refused(NullPointerException.class, "order", () -> Sorts.sort(entries, null, TEMPORARY));
        refused(NullPointerException.class, "keys", () -> Sorts.sort((long[]) null));
    }

    @Test
    void arenasAndWorkspaces(Sandbox sandbox) {
        Entries confined;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(16);
            confined = Entries.ofInts(memory);
            Workspace two = sandbox.workspace(2);
            refused(WrongThreadException.class, "keys is confined", () -> Sorts.sort(confined, ASCENDING, two));
            refused(WrongThreadException.class, "rows is confined", () -> Sorts.argsort(three, memory, two));
            OrderBy column = OrderBy.of(Column.ofInts(memory));
            refused(WrongThreadException.class, "column 0 is confined", () -> Sorts.argsort(column, keys, two));
        }
        refused(IllegalStateException.class, "keys belongs to an arena that is closed", () -> Sorts.sort(confined));
        refused(IllegalStateException.class, "run 1 belongs to an arena", () -> Merges.merge(run, confined, entries));
        Workspace tiny = sandbox.own(Workspace.builder().memoryLimit(8));
        refused(MemoryLimitException.class, "memoryLimit", () -> Sorts.mergeSort(entries, ASCENDING, tiny));
        Entries withPayloads = entries.withPayloads(new int[4]);
        refused(MemoryLimitException.class, "memoryLimit", () -> Sorts.sort(withPayloads, ASCENDING, tiny));
        tiny.close();
        refused(IllegalStateException.class, "workspace is closed", () -> Sorts.sort(entries, ASCENDING, tiny));
    }

    @Test
    void argsorts() {
        refused("column has 4 rows, but the first column has 3", () -> three.then(Column.of(ints)));
        refused("no unsigned order", () -> OrderBy.of(Column.ofFloats(keys), ASCENDING.unsigned()));
        refused("rows is too small", () -> Sorts.argsort(three, keys.asSlice(8), TEMPORARY));
        refused("rows overlaps column 0", () -> Sorts.argsort(OrderBy.of(Column.of(ints)), keys, TEMPORARY));
        refused("k is -1", () -> Sorts.topK(three, -1));
        for (int[] offsets : new int[][] {{0, 2, 1}, {0, 1, 9}}) {
            Column strings = Column.ofBinary(MemorySegment.ofArray(offsets), MemorySegment.ofArray(new byte[8]));
            refused("the offsets of row 1", () -> Sorts.argsort(OrderBy.of(strings), keys, TEMPORARY));
        }
    }

    @Test
    void merges() {
        refused("run 1 has LONG keys, but run 0 has INT", () -> Merges.merge(run, Entries.of(new long[2]), entries));
        refused("out has INT keys with 4-byte", () -> Merges.merge(run, run, entries.withPayloads(new int[4])));
        refused("out is too small", () -> Merges.merge(run, run, entries.slice(0, 3)));
        refused("out is read-only", () -> Merges.merge(run, run, Entries.ofInts(keys.asReadOnly())));
        refused("out overlaps a run", () -> Merges.merge(run, entries.slice(3, 1), entries));
        MergeCursor cursor = Merges.open(List.of(run), ASCENDING, TEMPORARY);
        cursor.close();
        cursor.close();
        refused(IllegalStateException.class, "the merge is closed", () -> cursor.next(entries));
    }

    @Test
    void networks() {
        refused("size is 512", () -> SortingNetwork.ofSize(512));
        refused("must be a power of two", () -> SortingNetwork.ofSize(12));
        refused("no multiple of 8", () -> SortingNetwork.ofSize(8).sortBlocks(entries));
        refused("takes no payloads", () -> SortingNetwork.ofSize(2).sortBlocks(entries.withPayloads(new int[4])));
    }
}
