package io.lanework.sort.internal.rows;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.NativeMemory;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.sort.internal.Quicksort;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * One worker's sort of many small groups of ties at once. Sorted one by one, each would wait alone for its cache misses, and fill no
 * vector. So it takes a <em>window</em> of words, reads the next digit of all that tie as one batch, and sorts those as longs:
 *
 * <pre>
 * | number of the group | digit | index in the batch |
 * </pre>
 *
 * <p>A <em>place</em> counts in the window.
 */
final class SmallTies {
    /** The most words in a window. */
    static final int WINDOW = Segments.BATCH;

    private static final int INDEX_BITS = Bitmap.bitsFor(WINDOW - 1);

    /** What is left of a long beside the sign, an index and a group, of which there are half as many. */
    static final int MAX_DIGIT_BITS = Long.SIZE - 2 * INDEX_BITS;

    /** How far a group's strings are compared at first. That bounds the work which one that differs early can waste. */
    private static final int FIRST_REACH = 128;

    /** The depth of a row that has nothing more to tell at this level. */
    private static final int DONE = -1;

    private final KeyDigit[] digits;
    private final DigitRows words;
    private final SortBatch batch;
    private final Quicksort<MemorySegment> quicksort;
    private final Operation operation;

    // For each place: its row, 1 if that ties with the one before, and how many bytes of its string are sorted.
    private final int[] rows;
    private final int[] ties;
    private final int[] depths;

    /** For each index in the batch, its place. */
    private final int[] places;

    private int first;
    private int size;
    private int reach = FIRST_REACH;

    SmallTies(
            KeyDigit[] digits,
            DigitRows words,
            SortBatch batch,
            Quicksort<MemorySegment> quicksort,
            Operation operation) {
        this.digits = digits;
        this.words = words;
        this.batch = batch;
        this.quicksort = quicksort;
        this.operation = operation;
        rows = new int[batch.keys.rows.length];
        ties = new int[rows.length + 1];
        depths = new int[rows.length];
        places = new int[rows.length];
    }

    /** Finishes a window of whole groups that is sorted by the given digit. Afterwards its words may lack their digits. */
    void sort(int from, int to, int level, int depth, int skipped) {
        first = from;
        size = to - from;
        load();
        boolean hasMoved = false;
        if (digits[level] instanceof StringDigit strings) {
            loadDepths(strings, depth, skipped);
            hasMoved = sortByStrings(strings);
        }
        for (int next = level + 1; next < digits.length; next++) {
            Arrays.fill(depths, 0, size, 0);
            if (digits[next] instanceof StringDigit strings) {
                hasMoved |= sortByStrings(strings);
            } else if (selectAllIfMostTie() || selectTies()) {
                digits[next].read(batch, 0, PivotString.EMPTY);
                hasMoved |= sortGroups();
            } else {
                break;
            }
        }
        if (hasMoved) {
            store();
        }
    }

    private void load() {
        MemorySegment memory = Segments.asNative(words.memory());
        int rowBits = words.rowBits();
        int rowMask = (int) Bitmap.lowBits(rowBits);
        long before = -1;
        for (int place = 0; place < size; place++) {
            long word = NativeMemory.getLong(memory, (first + (long) place) * Long.BYTES);
            rows[place] = (int) word & rowMask;
            ties[place] = (int) ((((word ^ before) >>> rowBits) - 1) >>> 63);
            before = word;
        }
        ties[size] = 0;
    }

    private void loadDepths(StringDigit strings, int depth, int skipped) {
        for (int place = 0; place < size; place++) {
            int step = strings.step(words.digit(first + place));
            depths[place] = step == 0 ? DONE : TieSort.depthAfter(depth, skipped, step);
        }
    }

    private void store() {
        MemorySegment memory = Segments.asNative(words.memory());
        for (int place = 0; place < size; place++) {
            NativeMemory.setLong(memory, (first + (long) place) * Long.BYTES, rows[place]);
        }
    }

    /** Makes a batch of the rows that tie and are not done, and returns whether there are any. */
    private boolean selectTies() {
        operation.checkCancelled();
        int count = 0;
        for (int place = 0; place < size; place++) {
            places[count] = place;
            count += (ties[place] | ties[place + 1]) & (~depths[place] >>> 31);
        }
        int[] selected = batch.keys.rows;
        for (int i = 0; i < count; i++) {
            selected[i] = rows[places[i]];
        }
        batch.keys.select(selected, count);
        return count > 0;
    }

    /** Makes a batch of all rows, if the groups are so few that those of one row can be numbered too. That takes only loops on vectors. */
    private boolean selectAllIfMostTie() {
        operation.checkCancelled();
        int tied = 0;
        for (int place = 0; place < size; place++) {
            tied += ties[place];
        }
        if (2 * tied < size) {
            return false;
        }
        batch.keys.selectFrom(0, size);
        System.arraycopy(batch.keys.rows, 0, places, 0, size);
        batch.keys.select(rows, size);
        return true;
    }

    /** Each round skips what all strings of a group share, so equal ones take a single round. */
    private boolean sortByStrings(StringDigit strings) {
        boolean hasMoved = false;
        while (selectTies()) {
            batch.locate(strings.column);
            int count = batch.keys.count;
            boolean fellShort = false;
            for (int from = 0, to; from < count; from = to) {
                to = from + 2;
                while (to < count && ties[places[to]] != 0) {
                    to++;
                }
                fellShort |= readGroup(strings, from, to) == reach;
            }
            reach = fellShort ? (int) Math.min(2L * reach, 1 << 20) : FIRST_REACH;
            hasMoved |= sortGroups();
            for (int i = 0; i < count; i++) {
                int step = strings.step(batch.keys.packed[i]);
                depths[places[i]] = step == 0 ? DONE : depths[places[i]] + step;
            }
        }
        return hasMoved;
    }

    /** Reads the digits of one group from where its strings first differ, and returns the bytes skipped. */
    private int readGroup(StringDigit strings, int from, int to) {
        int depth = depths[places[from]];
        int shared = Math.min(reach, batch.length(from) - depth);
        for (int i = from + 1; i < to && shared > 0; i++) {
            shared = batch.commonBytes(from, i, depth, Math.min(shared, batch.length(i) - depth));
        }
        for (int i = from; i < to; i++) {
            batch.keys.packed[i] = strings.digitOf(batch, i, depth + shared);
            depths[places[i]] = depth + shared;
        }
        return shared;
    }

    /** Sorts the batch's digits and rows within each group, and notes which still tie. Returns false if it has left the words alone. */
    private boolean sortGroups() {
        long[] digitsRead = batch.keys.packed;
        int count = batch.keys.count;
        long differences = 0;
        for (int i = 1; i < count; i++) {
            differences |= (digitsRead[i] ^ digitsRead[i - 1]) & -ties[places[i]];
        }
        if (differences == 0) {
            return false;
        }
        // The rows are safe in their array, so the window's own words serve as room.
        MemorySegment room = Segments.asNative(words.memory());
        long group = -1;
        for (int i = 0; i < count; i++) {
            group += 1 - ties[places[i]];
            room.set(
                    Segments.LONG,
                    (first + (long) i) * Long.BYTES,
                    (((group << MAX_DIGIT_BITS) | digitsRead[i]) << INDEX_BITS) | i);
        }
        quicksort.sort(first, first + count, 1);
        readSorted(count);
        return true;
    }

    private void readSorted(int count) {
        MemorySegment room = Segments.asNative(words.memory());
        int[] selected = batch.keys.rows;
        long[] digitsRead = batch.keys.packed;
        long before = -1;
        for (int i = 0; i < count; i++) {
            long word = NativeMemory.getLong(room, (first + (long) i) * Long.BYTES);
            rows[places[i]] = selected[(int) word & (WINDOW - 1)];
            ties[places[i]] = (int) ((((word ^ before) >>> INDEX_BITS) - 1) >>> 63);
            digitsRead[i] = (word >>> INDEX_BITS) & ((1L << MAX_DIGIT_BITS) - 1);
            before = word;
        }
    }
}
