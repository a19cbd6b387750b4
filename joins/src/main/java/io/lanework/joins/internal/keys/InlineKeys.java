package io.lanework.joins.internal.keys;

import io.lanework.hash.internal.input.InlineStrings;
import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.spec.KeyCondition;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;
import io.lanework.kernels.internal.scan.Scan;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Normalized keys that hold their columns side by side, in whole words. */
record InlineKeys(NormalizedKey normalized, JoinSide side, int rows) implements TupleSource {
    /**
     * The words that each key takes, or none if they are more than {@code maxWords} together. A string gets as many as hold all
     * those of one side, so one of the other side that does not fit has no partner.
     */
    static List<Integer> words(List<KeyCondition> keys, JoinSide side, int maxWords, Operation operation) {
        List<Integer> words = new ArrayList<>();
        int spare = maxWords - keys.size();
        for (KeyCondition key : keys) {
            if (spare < 0 || key.matchesNulls()) {
                return List.of();
            }
            words.add(
                    switch (key.columns().type()) {
                        case BINARY -> InlineStrings.wordsFor(key.columns().on(side), spare + 1, operation);
                        case INT128 -> 2;
                        default -> 1;
                    });
            spare -= words.getLast() - 1;
        }
        return spare < 0 ? List.of() : words;
    }

    @Override
    public int keyWidth() {
        return normalized.width();
    }

    @Override
    public Reader open(Operation operation) {
        TupleBatch batch = TupleBatch.allocate(rows, keyWidth(), operation);
        Workers.BatchTask[] writers = new Workers.BatchTask[normalized.keys().size()];
        for (int key = 0, byteOffset = 0;
                key < writers.length;
                byteOffset += normalized.words().get(key++) * Long.BYTES) {
            writers[key] = newWriter(key, batch.keys, byteOffset, operation);
        }
        return (fromRow, count, withPayloads) -> {
            if (withPayloads) {
                Scan.of(Integer.BYTES).pick(count).sequence(fromRow, count, batch.payloads, 0);
            }
            for (Workers.BatchTask writer : writers) {
                writer.run(fromRow, count);
            }
            batch.firstRow = fromRow;
            batch.size = count;
            return batch;
        };
    }

    private Workers.BatchTask newWriter(int index, MemorySegment out, int byteOffset, Operation operation) {
        KeyCondition key = normalized.keys().get(index);
        ColumnData column = key.columns().on(side);
        int words = normalized.words().get(index);
        if (column.type() == ColumnType.BINARY) {
            InlineStrings strings = new InlineStrings(column, words, operation);
            return (first, count) -> strings.write((int) first, count, out, byteOffset, keyWidth());
        }
        KeyBatch values = new KeyBatch(rows);
        MemorySegment highHalves = column.values().asSlice(rows == 0 || words == 1 ? 0 : Long.BYTES);
        return (first, count) -> {
            values.selectFrom((int) first, count);
            for (int word = 0; word < words; word++) {
                if (word == 0) {
                    values.load(column);
                } else {
                    values.load(highHalves, Long.BYTES, column.width());
                }
                key.columns().encode(values.values, count, side, key.floats());
                interleave(values.values, count, out, byteOffset + (long) word * Long.BYTES);
            }
        };
    }

    private void interleave(long[] words, int count, MemorySegment out, long byteOffset) {
        out = Segments.asNative(out);
        long stride = keyWidth();
        for (int i = 0; i < count; i++) {
            out.set(Segments.LONG, byteOffset + i * stride, words[i]);
        }
    }
}
