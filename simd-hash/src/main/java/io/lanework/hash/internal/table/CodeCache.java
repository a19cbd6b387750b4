package io.lanework.hash.internal.table;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.memory.GrowableBuffer;
import io.lanework.kernels.internal.select.Take;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands before a table whose keys come as dictionaries of strings. A table of its own numbers the keys by their codes,
 * and only the first row of each such number is looked up by value. So the work on strings follows the entries in use.
 *
 * <p>The codes stay good for the next call if its dictionaries have the same contents. The caller may have refilled the
 * same memory, so small dictionaries are copied and compared.
 */
final class CodeCache {
    /** A cache that starts empty pays from so many rows for each entry on. */
    private static final int ROWS_PER_ENTRY = 4;

    /** Comparing so many bytes of a dictionary costs less than looking one row up by value. */
    private static final int COMPARED_BYTES_PER_ROW = 64;

    private static final int MAX_COPIED_BYTES = 1 << 18;

    /** With more keys than this beyond the entries, the other columns make most keys differ, and the cache gives up. */
    private static final int SPARE_KEYS = 1 << 16;

    private final DistinctKeys table;
    private final DistinctKeys numbers;

    /** The table's id for each number, or -1. */
    private final GrowableBuffer ids;

    /** The numbers that have their id. */
    private int known;

    private boolean idsAreNumbers = true;
    private long maxKeys;
    private List<Object> contents = List.of();
    private @Nullable KeyLookup codes;

    private CodeCache(DistinctKeys table, List<ColumnType> codeTypes, Operation owner) {
        this.table = table;
        numbers = new DistinctKeys(codeTypes, owner);
        ids = new GrowableBuffer(owner);
    }

    /** Other dictionaries are read as quickly as they would be looked up here. */
    private static boolean isCached(ColumnData column) {
        return column.dictionaryOrNull() != null
                && (column.type() == ColumnType.BINARY || column.type() == ColumnType.INT128);
    }

    private static List<ColumnData> codesOf(List<ColumnData> key) {
        return key.stream()
                .map(column -> isCached(column) ? column.codesWithNulls() : column)
                .toList();
    }

    /** Returns the last call's cache if that suits these keys, or a new one; or null if they have no such dictionary. */
    static @Nullable CodeCache of(List<ColumnData> key, @Nullable CodeCache last, DistinctKeys table, Operation owner) {
        boolean isUseful = false;
        for (int i = 0; i < key.size(); i++) {
            isUseful |= isCached(key.get(i));
        }
        if (!isUseful) {
            return null;
        }
        List<ColumnType> types = codesOf(key).stream().map(ColumnData::type).toList();
        return last == null ? new CodeCache(table, types, owner) : last.numbers.types.equals(types) ? last : null;
    }

    /** Turns to the keys of a call, and returns whether it pays to look those up here. */
    boolean beginCall(List<ColumnData> key, Operation call) {
        int rows = key.getFirst().size();
        long entries = 0;
        List<Object> now = new ArrayList<>();
        for (ColumnData column : key) {
            entries += isCached(column) ? column.entries().size() : 0;
            describe(column, now);
        }
        boolean isSame = known == numbers.size() && areSame(now, rows);
        if (!isSame) {
            forget();
            contents = bytesOf(now) <= mostBytes(rows)
                    ? now.stream().map(CodeCache::copy).toList()
                    : List.of();
        }
        maxKeys = entries + SPARE_KEYS;
        codes = isSame || entries * ROWS_PER_ENTRY <= rows ? numbers.lookUp(codesOf(key), call) : null;
        return codes != null;
    }

    /** Lists the memory of a column's dictionary, and all else that its values depend on. */
    private static void describe(ColumnData column, List<Object> parts) {
        ColumnData entries = column.entries();
        if (!isCached(column)) {
            parts.add(column.type());
        } else if (entries.isFlat()) {
            parts.addAll(List.of(entries.width(), entries.values(), entries.data()));
        } else {
            parts.add(new Object()); // equals nothing that a later call has
        }
    }

    private static long mostBytes(int rows) {
        return Math.min((long) COMPARED_BYTES_PER_ROW * rows, MAX_COPIED_BYTES);
    }

    private static long bytesOf(List<Object> parts) {
        long bytes = 0;
        for (Object part : parts) {
            bytes += part instanceof MemorySegment memory ? memory.byteSize() : 0;
        }
        return bytes;
    }

    private static Object copy(Object part) {
        return part instanceof MemorySegment memory ? MemorySegment.ofArray(memory.toArray(Segments.BYTE)) : part;
    }

    private boolean areSame(List<Object> now, int rows) {
        boolean areSame = now.size() == contents.size() && bytesOf(now) <= mostBytes(rows);
        for (int i = 0; areSame && i < now.size(); i++) {
            areSame = (now.get(i) instanceof MemorySegment memory && contents.get(i) instanceof MemorySegment copy)
                    ? memory.mismatch(copy) < 0
                    : now.get(i).equals(contents.get(i));
        }
        return areSame;
    }

    void endCall() {
        if (codes != null) {
            codes.close();
            codes = null;
        }
    }

    /** Forgets all keys, as it must when the table does. */
    void forget() {
        numbers.clear();
        known = 0;
        idsAreNumbers = true;
    }

    /** Writes the ids of a batch to a lookup, and returns whether it has. Absent keys are added, or else get -1. */
    boolean lookUp(KeyLookup lookup, int fromRow, int count, boolean adds) {
        KeyLookup numbered = codes;
        if (numbered == null || known > maxKeys) {
            return false;
        }
        numbers.add(numbered, fromRow, count);
        if (numbers.size() > known) {
            learn(lookup, fromRow, count, numbered.newRows, adds);
        }
        System.arraycopy(numbered.ids, 0, lookup.ids, 0, count);
        TableLoops.map(ids.memory(), lookup.ids, idsAreNumbers ? 0 : count);
        return true;
    }

    /** Looks the first rows of the new numbers up by value. */
    private void learn(KeyLookup lookup, int fromRow, int count, int[] newRows, boolean adds) {
        int added = numbers.size() - known;
        MemorySegment map = ids.reserve(4L * known, 4L * numbers.size());
        try (Operation step = lookup.operation.nestedSerial()) {
            MemorySegment rows = MemorySegment.ofArray(newRows).asSlice(0, 4L * added);
            Take take = new Take(rows, count, step);
            List<ColumnData> firstRows = lookup.columns.stream()
                    .map(column -> take.flat(column.slice(fromRow, count), step.memory::allocate))
                    .toList();
            try (KeyLookup byValue = table.lookUpByValue(firstRows, step)) {
                if (adds) {
                    table.add(byValue, 0, added);
                } else {
                    byValue.find(0, added);
                }
                Segments.copy(byValue.ids, 0, map, Segments.INT, 4L * known, added);
                for (int i = 0; i < added; i++) {
                    idsAreNumbers &= byValue.ids[i] == known + i;
                }
            }
        }
        known += added;
    }
}
