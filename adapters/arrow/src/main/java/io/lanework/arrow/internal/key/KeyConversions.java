package io.lanework.arrow.internal.key;

import static io.lanework.kernels.internal.jit.Segments.INT;

import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.array.PhysicalLayout;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.Selections;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Workers;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Turns Arrow arrays into the core's columns, with their encodings. Any copy lies in the memory of the call. */
public final class KeyConversions {
    private KeyConversions() {}

    /**
     * The buffers of an array as a column, with values as {@link ArrayData#asColumn} gives them. An encoded array gives a dictionary,
     * whose entries are the rows of its own, or else its runs.
     */
    public static ColumnData stored(ArrayData array, Call call) {
        return column(array, array.rows(), KeyConversions::plain, call);
    }

    /** A column with an array's nulls, whatever its values. It serves every type but unions. */
    public static ColumnData forCounting(ArrayData array, Call call) {
        return column(array, array.rows(), KeyConversions::nullsOnly, call);
    }

    /** Makes the column of an array that is not encoded, without its nulls. */
    private interface Leaf {
        Column of(ArrayData array, Call call);
    }

    private static ColumnData column(ArrayData array, int rowsToRead, Leaf leaf, Call call) {
        ArrayData dictionary = array.dictionary();
        if (dictionary != null) {
            ColumnData entries = column(dictionary, rowsToRead, leaf, call);
            Column plain =
                    entries.dictionaryOrNull() == null ? entries : Selections.decode(entries, call, call.steps());
            return encoded(array.asColumn(rowsToRead), array.field().getType(), plain, call);
        }
        if (array.layout() == PhysicalLayout.RUNS) {
            ColumnData values = column(array.child(1), rowsToRead, leaf, call);
            MemorySegment runs = runOfEachRow(array, call);
            return (ColumnData)
                    (values.dictionaryOrNull() == null
                            ? Column.ofDictionary(Column.ofInts(runs), values)
                            : Selections.take(values, runs, call, call.steps()));
        }
        ColumnData values = (ColumnData) leaf.of(array, call).slice(0, array.rows());
        MemorySegment validity = array.validityFor(rowsToRead);
        return validity == null ? values : values.withValidity(validity, 0);
    }

    private static Column plain(ArrayData array, Call call) {
        return array.isColumn()
                ? array.asColumn()
                : fixedSizeBinaries(array.buffer(0), array.rows(), array.width(), call);
    }

    private static Column nullsOnly(ArrayData array, Call call) {
        if (array.isColumn()) {
            return array.asColumn();
        }
        Column values = allFalse(array.rows(), call);
        return array.layout() == PhysicalLayout.NULL ? values.withValidity(values.values(), 0) : values;
    }

    public static Column allFalse(int rows, Call call) {
        return Column.ofBooleans(call.allocate(Math.ceilDiv(rows, Byte.SIZE)).fill((byte) 0), 0, rows);
    }

    /** A dictionary column. The core's codes are signed, so unsigned ones are widened if some entry needs their top bit. */
    public static ColumnData encoded(ColumnData codes, ArrowType indexType, Column entries, Call call) {
        boolean needsTopBit = Fields.isUnsigned(indexType)
                && codes.isNarrow()
                && entries.size() > 1 << (Byte.SIZE * codes.width() - 1);
        return (ColumnData)
                Column.ofDictionary(needsTopBit ? widen(codes, true, ColumnType.INT, call) : codes, entries);
    }

    private static MemorySegment runOfEachRow(ArrayData array, Call call) {
        MemorySegment runs = call.allocate((long) array.rows() * Integer.BYTES);
        call.inParallel(array.rows(), (first, count) -> {
            int run = 0;
            for (int row = (int) first; row < first + count; row++) {
                run = array.runOf(row, run);
                runs.setAtIndex(INT, row, run);
            }
        });
        return runs;
    }

    /** The values of a {@link #stored} column, of their {@link KeyTypes#columnType}. Most are that column itself. */
    public static ColumnData values(ColumnData stored, ArrowType type, Call call) {
        ColumnType wanted = KeyTypes.columnType(type);
        if (stored.type() == wanted) {
            return stored;
        }
        if (wanted == ColumnType.BINARY) {
            return convert(
                    stored,
                    flat -> withNullsOf(flat, fixedSizeBinaries(flat.values(), flat.size(), flat.width(), call)),
                    call);
        }
        return wanted == ColumnType.FLOAT
                ? map(stored, wanted, KeyConversions::halvesToFloats, call)
                : widen(stored, true, wanted, call);
    }

    private static void halvesToFloats(long[] values, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = Float.floatToRawIntBits(Float.float16ToFloat((short) values[i]));
        }
    }

    /** The way back for the {@link #values} of half floats. */
    public static ColumnData toHalfFloats(Column floats, Call call) {
        return map(
                (ColumnData) floats,
                ColumnType.SHORT,
                (values, count) -> {
                    for (int i = 0; i < count; i++) {
                        values[i] = Float.floatToFloat16(Float.intBitsToFloat((int) values[i]));
                    }
                },
                call);
    }

    private static Column fixedSizeBinaries(MemorySegment bytes, int rows, int width, Call call) {
        return Column.ofLargeBinary(call.longs(rows + 1L, row -> row * width), bytes);
    }

    /** Copies integers of up to 8 bytes to a wider type. */
    public static ColumnData widen(ColumnData integers, boolean unsigned, ColumnType type, Call call) {
        long mask = unsigned ? Bitmap.lowBits(Byte.SIZE * integers.width()) : -1;
        if (type != ColumnType.INT128) {
            return map(
                    integers,
                    type,
                    (values, count) -> {
                        for (int i = 0; i < count; i++) {
                            values[i] &= mask;
                        }
                    },
                    call);
        }
        return convert(
                integers,
                flat -> withNullsOf(flat, Column.ofInt128s(call.longs(2L * flat.size(), half -> {
                    long low = flat.rawValue((int) (half / 2)) & mask;
                    return half % 2 == 0 ? low : low < 0 && !unsigned ? -1 : 0;
                }))),
                call);
    }

    /** Unsigned integers with their top bits flipped, which as signed ones have the same order and distances. */
    public static ColumnData flipSigns(ColumnData stored, Call call) {
        long sign = 1L << (Byte.SIZE * stored.width() - 1);
        return map(
                stored,
                stored.type(),
                (values, count) -> {
                    for (int i = 0; i < count; i++) {
                        values[i] ^= sign;
                    }
                },
                call);
    }

    /** Changes the {@linkplain ColumnData#rawValue raw values} of each batch into those of another type of up to 8 bytes. */
    public static ColumnData map(ColumnData column, ColumnType type, ObjIntConsumer<long[]> change, Call call) {
        return convert(
                column,
                flat -> {
                    MemorySegment out = call.allocate(ColumnData.bytesFor(type, flat.size()));
                    Workers workers = call.operation.workers;
                    workers.forEachChunk(flat.size(), workers.countFor(flat.size()), (_, from, to) -> {
                        KeyBatch batch = new KeyBatch(flat.size());
                        workers.forEachBatch(from, to, (first, count) -> {
                            batch.selectFrom((int) first, count);
                            batch.load(flat);
                            change.accept(batch.values, count);
                            batch.store(type, out, first);
                        });
                    });
                    return withNullsOf(flat, ColumnData.of(type, out));
                },
                call);
    }

    /** Converts the entries of a dictionary or its rows, whichever are fewer. */
    private static ColumnData convert(ColumnData column, Function<ColumnData, Column> ofFlat, Call call) {
        return (ColumnData)
                (column.entries().size() < column.size()
                        ? Column.ofDictionary(column.codesWithNulls(), ofFlat.apply(column.entries()))
                        : ofFlat.apply((ColumnData) Selections.decode(column, call, call.steps())));
    }

    private static Column withNullsOf(Column original, Column converted) {
        return original.validityBitmap()
                .map(bitmap -> converted.withValidity(bitmap, original.validityOffset()))
                .orElse(converted);
    }
}
