package io.lanework.kernels.internal.column;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.exec.WorkspaceState;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.select.StringGather;
import io.lanework.kernels.internal.select.Take;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The memory behind a {@link Column}.
 *
 * @param values exactly the column's values; for a binary column, its offsets
 * @param width the bytes that one element of {@code values} takes; 0 for booleans
 * @param data the bytes of a binary column; otherwise empty
 * @param lifetime that of a column which the library owns or lends; null if its segments say all
 * @param encoding null for a flat column. An encoded one has no {@code values} or {@code data}, and the {@code width} of its decoded form.
 */
public record ColumnData(
        ColumnType type,
        int size,
        MemorySegment values,
        int width,
        MemorySegment data,
        @Nullable Bitmap validity,
        int bitOffset,
        @Nullable Lifetime lifetime,
        @Nullable Encoding encoding)
        implements SingleRows {

    public ColumnData(
            ColumnType type, int size, MemorySegment values, int width, MemorySegment data, @Nullable Bitmap validity) {
        this(type, size, values, width, data, validity, 0, null, null);
    }

    static ColumnData encoded(
            ColumnType type,
            int size,
            int width,
            @Nullable Bitmap validity,
            @Nullable Lifetime lifetime,
            Encoding encoding) {
        return new ColumnData(
                type, size, MemorySegment.NULL, width, MemorySegment.NULL, validity, 0, lifetime, encoding);
    }

    private ColumnData with(@Nullable Bitmap bits, @Nullable Lifetime time) {
        return new ColumnData(type, size, values, width, data, bits, bitOffset, time, encoding);
    }

    @Override
    public MemorySegment values() {
        checkFlat();
        return values;
    }

    @Override
    public MemorySegment data() {
        checkFlat();
        return data;
    }

    /** The rows that are present. A column must have been opened before it is asked. */
    @Override
    public @Nullable Bitmap validity() {
        if (hidesNulls()) {
            throw new IllegalStateException(
                    "some entries of the dictionary may be null, which no bitmap shows; ask isNull, or use Selections.decode");
        }
        return validity;
    }

    private boolean hidesNulls() {
        return encoding instanceof Dictionary dictionary && dictionary.hidesNulls();
    }

    private void checkFlat() {
        checkOpen();
        if (encoding != null) {
            throw new IllegalStateException(
                    "the column is held as " + (encoding instanceof Views ? "views" : "a dictionary")
                            + "; Selections.decode gives a flat one, whose memory can be read");
        }
    }

    /** Throws if the column's time is over. */
    public void checkOpen() {
        if (lifetime != null) {
            lifetime.check();
        }
        if (encoding instanceof Dictionary dictionary) {
            dictionary.entries().checkOpen();
        }
    }

    /** The first {@code rows} values of any type but binary. */
    public static ColumnData of(ColumnType type, int rows, MemorySegment values) {
        return new ColumnData(
                type, rows, values.asSlice(0, bytesFor(type, rows)), type.byteSize(), MemorySegment.NULL, null);
    }

    /** The bytes of so many values of any type but binary. */
    public static long bytesFor(ColumnType type, long rows) {
        return type == ColumnType.BOOLEAN ? Math.ceilDiv(rows, Byte.SIZE) : rows * type.byteSize();
    }

    public static ColumnData ofBits(MemorySegment bitmap, long firstBit, int rows, @Nullable Bitmap validity) {
        int shift = (int) (firstBit % Byte.SIZE);
        MemorySegment used = bitmap.asSlice(firstBit / Byte.SIZE, Math.ceilDiv((long) shift + rows, Byte.SIZE));
        return new ColumnData(ColumnType.BOOLEAN, rows, used, 0, MemorySegment.NULL, validity, shift, null, null);
    }

    public static ColumnData of(ColumnType type, MemorySegment values) {
        int rows = Arguments.rows("values", values, type.byteSize());
        return new ColumnData(type, rows, values, type.byteSize(), MemorySegment.NULL, null);
    }

    public static ColumnData ofBinary(MemorySegment offsets, int width, MemorySegment data) {
        int count = Arguments.rows("offsets", offsets, width);
        Arguments.readable("data", data);
        MemorySegment atLeastOne = count == 0 ? MemorySegment.ofArray(new byte[width]) : offsets;
        return new ColumnData(ColumnType.BINARY, Math.max(count - 1, 0), atLeastOne, width, data, null);
    }

    /** As {@link #openEncoded}, for code that reads {@link #values} itself: an encoded column is decoded to scratch memory. */
    public static ColumnData open(String name, Column column, Operation operation) {
        return openEncoded(name, column, operation).flat(operation);
    }

    /**
     * Opens a caller's column, after checking that every worker of {@code operation} can read it. They stop if its time ends, so the column
     * that they get need not ask for each row.
     */
    public static ColumnData openEncoded(String name, Column column, Operation operation) {
        ColumnData open = accessible(name, column, operation.workspace);
        operation.workers.watch(open.lifetime);
        if (open.encoding instanceof Dictionary dictionary && dictionary.hidesNulls()) {
            MemorySegment bitmap = operation.memory.allocate(Math.ceilDiv(open.size, Byte.SIZE));
            open = Dictionary.revealNulls(open, dictionary, bitmap, operation::checkCancelled);
        }
        return open.unwatched();
    }

    /** This column without its lifetime. */
    ColumnData unwatched() {
        return lifetime == null ? this : with(validity, null);
    }

    /** Opens a caller's batch of a column where there is no operation. It keeps its lifetime and its encoding. */
    public static ColumnData open(String name, Column column, WorkspaceState workspace) {
        return accessible(name, column, workspace).withNullsRevealed();
    }

    private ColumnData withNullsRevealed() {
        return encoding instanceof Dictionary dictionary && dictionary.hidesNulls()
                ? Dictionary.revealNulls(
                        this, dictionary, MemorySegment.ofArray(new byte[Math.ceilDiv(size, Byte.SIZE)]), () -> {})
                : this;
    }

    private static ColumnData accessible(String name, Column column, WorkspaceState workspace) {
        ColumnData open = (ColumnData) Objects.requireNonNull(column, name);
        open.checkOpen();
        workspace.checkAccessible(name, open.values);
        workspace.checkAccessible(name, open.data);
        if (open.encoding != null) {
            open.encoding.segments().forEach(segment -> workspace.checkAccessible(name, segment));
        }
        if (open.validity != null) {
            workspace.checkAccessible(name + "'s validity", open.validity.bytes());
        }
        return open;
    }

    /** All memory that the column lies in. */
    List<MemorySegment> segments() {
        List<MemorySegment> all = new ArrayList<>(encoding == null ? List.of(values, data) : encoding.segments());
        if (validity != null) {
            all.add(validity.bytes());
        }
        return all;
    }

    /** This column if it is flat, and otherwise its rows in scratch memory. */
    public ColumnData flat(Operation operation) {
        return encoding == null ? this : Take.all(size, operation).flat(this, operation.spill()::allocate);
    }

    @Override
    public boolean isFlat() {
        return encoding == null;
    }

    public @Nullable Dictionary dictionaryOrNull() {
        return encoding instanceof Dictionary dictionary ? dictionary : null;
    }

    @Override
    public Optional<Column> dictionary() {
        return Optional.ofNullable(dictionaryOrNull()).map(Dictionary::entries);
    }

    @Override
    public Optional<Column> codes() {
        return dictionary().map(_ -> codesWithNulls());
    }

    /** The entries of a dictionary column; any other column itself. */
    public ColumnData entries() {
        return encoding instanceof Dictionary dictionary ? dictionary.entries() : this;
    }

    /** The codes of a dictionary column, with its nulls and its lifetime; any other column itself. The codes are not checked. */
    public ColumnData codesWithNulls() {
        return encoding instanceof Dictionary dictionary ? dictionary.codes().with(validity, lifetime) : this;
    }

    /** Undoes {@link #codesWithNulls} for some of its rows, such as those of a take. */
    public ColumnData withCodes(ColumnData codes) {
        return encoding instanceof Dictionary dictionary
                ? Dictionary.column(codes, dictionary.entries(), dictionary.hidesNulls())
                : codes;
    }

    /** The rows of an opened dictionary column, with other values for its entries, of any type. The same rows are null as before. */
    public ColumnData withEntries(ColumnData entries) {
        return Dictionary.column(codesWithNulls(), entries, false);
    }

    /** Checks that an output overlaps no memory of this column. */
    public void checkApart(String name, String outputName, MemorySegment output) {
        Arguments.disjoint(outputName, output, name, values);
        Arguments.disjoint(outputName, output, name, data);
        if (encoding != null) {
            encoding.segments().forEach(segment -> Arguments.disjoint(outputName, output, name, segment));
        }
        if (validity != null) {
            Arguments.disjoint(outputName, output, name + "'s validity", validity.bytes());
        }
    }

    public void checkType(String name, ColumnType expected) {
        if (type != expected) {
            throw new IllegalArgumentException(
                    name + " has type " + type + ", but must be " + expected + "; convert it first");
        }
    }

    /** Checks that kernels read this column as ints or longs. */
    public void checkIntegers(String name, String remedy) {
        if (!isInteger(type) && type != ColumnType.BOOLEAN) {
            throw new IllegalArgumentException(
                    name + " has type " + type + ", but must hold integers or booleans; " + remedy);
        }
    }

    /** Returns this column's values as row ids, with -1 for each null. Only a column with a bitmap is copied. */
    public MemorySegment asRowIds(String name, Operation operation) {
        if (type != ColumnType.INT) {
            throw new IllegalArgumentException(name + " has type " + type + ", but row ids are of type INT");
        }
        if (validity == null) {
            return flat(operation).values();
        }
        MemorySegment ids = operation.memory.allocate(bytesFor(type, size));
        KeyBatch batch = new KeyBatch(size);
        operation.workers.forEachBatch(0, size, (first, count) -> {
            batch.selectFrom((int) first, count);
            batch.load(this);
            batch.loadValidity(validity);
            Bitmap.fillNulls(batch.present, batch.values, count, -1);
            batch.store(type, ids, first);
        });
        return ids;
    }

    /** Returns integers of up to 8 bytes as longs, in scratch memory unless they are. */
    public ColumnData asLongs(Operation operation) {
        return type == ColumnType.LONG
                ? flat(operation)
                : NarrowValues.convert(
                        this, ColumnType.LONG, operation.memory.allocate((long) size * Long.BYTES), operation);
    }

    /** The bytes of the values once they are flat: for strings, of the offsets and the {@link #stringBytes}. */
    public long usedBytes() {
        return encoding == null
                ? values.byteSize() + stringBytes()
                : type == ColumnType.BINARY ? (size + 1L) * width + stringBytes() : bytesFor(type, size);
    }

    /** The bytes from the first string to the last, or 0 for any other type. Encoded strings take a pass over the rows. */
    public long stringBytes() {
        return stringBytes(0, size);
    }

    private long stringBytes(int firstRow, int count) {
        if (type != ColumnType.BINARY) {
            return 0;
        }
        return encoding == null
                ? start(firstRow + count) - start(firstRow)
                : StringGather.bytesOf(slice(firstRow, count).withNullsRevealed());
    }

    /** This column with what lies under its nulls in their place. */
    public ColumnData withoutNulls() {
        return with(null, lifetime);
    }

    /** These values, with the nulls of an opened column of as many rows. */
    public ColumnData withNullsOf(ColumnData other) {
        return with(other.validity(), lifetime);
    }

    /** This column as a caller gets it from the library: read-only, and only for some time. The entries of a dictionary keep their own. */
    public ColumnData lentFor(Lifetime time) {
        if (encoding instanceof Dictionary) {
            return withCodes(codesWithNulls().lentFor(time));
        }
        Bitmap bits = validity == null ? null : new Bitmap(validity.bytes().asReadOnly(), validity.offset());
        return new ColumnData(
                type,
                size,
                values.asReadOnly(),
                width,
                data.asReadOnly(),
                bits,
                bitOffset,
                Lifetime.both(lifetime, time),
                encoding);
    }

    /** This column, which also throws once {@code time} is over. The entries of a dictionary keep their own time. */
    public ColumnData during(Lifetime time) {
        return with(validity, Lifetime.both(lifetime, time));
    }

    /** Whether the values are booleans, bytes or shorts. Kernels read those as ints; see {@link NarrowValues}. */
    public boolean isNarrow() {
        return width < Integer.BYTES;
    }

    /** The bytes of a value, or of an offset, as kernels read it. */
    public int laneWidth() {
        return Math.max(width, Integer.BYTES);
    }

    public static boolean isInteger(ColumnType type) {
        return type == ColumnType.BYTE || type == ColumnType.SHORT || type == ColumnType.INT || type == ColumnType.LONG;
    }

    /** The values of a boolean column. */
    public Bitmap bits() {
        return new Bitmap(values(), bitOffset);
    }

    /** Checks a caller's boolean column, by which so many rows are to be filtered. */
    public static ColumnData condition(String name, Column condition, int rows) {
        ColumnData column = (ColumnData) Objects.requireNonNull(condition, name);
        if (column.type != ColumnType.BOOLEAN || column.size != rows) {
            throw new IllegalArgumentException(name + " has " + column.size + " rows of type " + column.type
                    + ", but must have " + rows + " of type BOOLEAN; make it with Predicates");
        }
        column.checkOpen();
        return column;
    }

    /** The bitmaps in all of which the true rows of a boolean column are set. */
    public List<Bitmap> trueRows() {
        return validity == null ? List.of(bits()) : List.of(bits(), validity);
    }

    @Override
    public long rawValue(int row) {
        if (encoding instanceof Dictionary dictionary) {
            return dictionary.entries().rawValue(dictionary.entryOf(row));
        }
        return type == ColumnType.BOOLEAN
                ? (bits().get(row) ? 1 : 0)
                : isNarrow() ? NarrowValues.get(values, width, row) : Segments.read(values, width, (long) row * width);
    }

    @Override
    public Int128 int128(int row) {
        return encoding instanceof Dictionary dictionary
                ? dictionary.entries().int128(dictionary.entryOf(row))
                : Int128.read(values, row);
    }

    /** Where the bytes of a flat binary row start. */
    public long start(int row) {
        return Segments.get(values, width, row);
    }

    /** Halves a number of rows until their strings have at most so many bytes, or only one is left. */
    public int rowsWithin(long bytes, int firstRow, int count) {
        while (count > 1 && stringBytes(firstRow, count) > bytes) {
            count /= 2;
        }
        return count;
    }

    /** The length of a binary row, after checking that its bytes exist. */
    public int length(int row) {
        return checkedLength(row, start(row), start(row + 1));
    }

    public int checkedLength(int row, long start, long end) {
        if (start < 0 || end < start || end > data.byteSize()) {
            throw new IllegalArgumentException("the offsets of row " + row + " run from " + start + " to " + end
                    + ", but must rise and stay within the " + data.byteSize() + " bytes of data");
        }
        return (int) Arguments.inRange("the length of a row", end - start, 0, Integer.MAX_VALUE);
    }

    @Override
    public ColumnData withValidity(MemorySegment bitmap, long bitOffset) {
        Arguments.bitmap("bitmap", bitmap, bitOffset, size);
        ColumnData masked = codesWithNulls().with(new Bitmap(bitmap, bitOffset), lifetime);
        return encoding instanceof Dictionary dictionary ? Dictionary.column(masked, dictionary.entries()) : masked;
    }

    @Override
    public ColumnData slice(int fromRow, int count) {
        Arguments.inRange("fromRow", fromRow, 0, size);
        Arguments.inRange("count", count, 0, size - fromRow);
        Bitmap bits = validity == null ? null : new Bitmap(validity.bytes(), validity.offset() + fromRow);
        if (encoding != null) {
            return encoded(type, count, width, bits, lifetime, encoding.slice(fromRow, count));
        }
        if (type == ColumnType.BOOLEAN) {
            return ofBits(values, (long) bitOffset + fromRow, count, null).with(bits, lifetime);
        }
        long elements = type == ColumnType.BINARY ? count + 1L : count;
        return new ColumnData(
                type,
                count,
                values.asSlice((long) fromRow * width, elements * width),
                width,
                data,
                bits,
                0,
                lifetime,
                null);
    }

    @Override
    public int nullCount() {
        checkOpen();
        Bitmap present = withNullsRevealed().validity;
        return present == null ? 0 : size - (int) present.count(0, size);
    }

    @Override
    public Optional<MemorySegment> validityBitmap() {
        checkOpen();
        return Optional.ofNullable(validity()).map(Bitmap::bytes);
    }

    @Override
    public long validityOffset() {
        return validity == null ? 0 : validity.offset();
    }

    @Override
    public boolean isNull(int row) {
        checkOpen();
        Objects.checkIndex(row, size);
        return (validity != null && !validity.get(row))
                || (encoding instanceof Dictionary dictionary
                        && dictionary.hidesNulls()
                        && dictionary.entries().isNull(dictionary.entryOf(row)));
    }

    @Override
    public int offsetWidth() {
        return type == ColumnType.BINARY && encoding == null ? width : 0;
    }

    @Override
    public @Nullable MemorySegment bytes(int row) {
        if (isNull(row)) {
            return null;
        }
        if (encoding instanceof Dictionary dictionary) {
            return dictionary.entries().bytes(dictionary.entryOf(row));
        }
        return switch (type) {
            case BINARY -> stringOf(row);
            case BOOLEAN -> MemorySegment.ofArray(new byte[] {(byte) rawValue(row)});
            default -> values.asSlice((long) row * width, width);
        };
    }

    @Override
    public MemorySegment stringOf(int row) {
        if (encoding instanceof Dictionary dictionary) {
            return dictionary.entries().stringOf(dictionary.entryOf(row));
        }
        if (encoding instanceof Views views) {
            return views.stringOf(row);
        }
        int length = length(row);
        return data.asSlice(start(row), length);
    }

    @Override
    public String toString() {
        return show();
    }
}
