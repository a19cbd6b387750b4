package io.lanework.arrow;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.UnionMode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * Fills a schema with random buffers, loaded as Arrow loads a message. It takes the liberties that the format allows: offsets start
 * above 0, nulls hide values, list views overlap, and children hold values that no row uses.
 */
final class RandomBatch {
    private final SplittableRandom random;
    private final BufferAllocator allocator;
    private final List<ArrowFieldNode> nodes = new ArrayList<>();
    private final List<ArrowBuf> buffers = new ArrayList<>();
    private final List<Long> viewBufferCounts = new ArrayList<>();

    private RandomBatch(SplittableRandom random, BufferAllocator allocator) {
        this.random = random;
        this.allocator = allocator;
    }

    /** Column 0 must be an int that is not nullable, and gets the numbers of the rows in a random order. */
    static VectorSchemaRoot of(Schema schema, int rows, SplittableRandom random, BufferAllocator allocator) {
        RandomBatch batch = new RandomBatch(random, allocator);
        batch.addNulls(schema.getFields().getFirst(), rows);
        batch.addIntegers(
                Integer.BYTES,
                random.ints(0, Math.max(rows, 1)).distinct().limit(rows).toArray());
        schema.getFields().stream().skip(1).forEach(field -> batch.add(field, rows));
        VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator);
        try (ArrowRecordBatch message = new ArrowRecordBatch(
                rows,
                batch.nodes,
                batch.buffers,
                NoCompressionCodec.DEFAULT_BODY_COMPRESSION,
                batch.viewBufferCounts,
                true)) {
            new VectorLoader(root).load(message);
        }
        batch.buffers.forEach(ArrowBuf::close);
        return root;
    }

    private void add(Field field, int rows) {
        ArrowType type = field.getType() instanceof ArrowType.ExtensionType extension
                ? extension.storageType()
                : field.getType();
        switch (type) {
            case ArrowType.Null _ -> nodes.add(new ArrowFieldNode(rows, rows));
            case ArrowType.Union union -> addUnion(field, union, rows);
            case ArrowType.RunEndEncoded _ -> addRuns(field, rows);
            default -> {
                addNulls(field, rows);
                addValues(type, field.getChildren(), rows);
            }
        }
    }

    private void addValues(ArrowType type, List<Field> children, int rows) {
        switch (type) {
            case ArrowType.Utf8 _, ArrowType.Binary _ -> addBuffer(letters(addOffsets(4, rows, 30)));
            case ArrowType.LargeUtf8 _, ArrowType.LargeBinary _ -> addBuffer(letters(addOffsets(8, rows, 30)));
            case ArrowType.Utf8View _, ArrowType.BinaryView _ -> addViews(rows);
            case ArrowType.List _, ArrowType.Map _ -> add(children.getFirst(), addOffsets(4, rows, 4));
            case ArrowType.LargeList _ -> add(children.getFirst(), addOffsets(8, rows, 4));
            case ArrowType.ListView _ -> addListViews(children.getFirst(), 4, rows);
            case ArrowType.LargeListView _ -> addListViews(children.getFirst(), 8, rows);
            case ArrowType.FixedSizeList list -> add(children.getFirst(), rows * list.getListSize());
            case ArrowType.Struct _ -> children.forEach(child -> add(child, rows));
            default -> {
                int bits =
                        TypeLayout.getTypeLayout(type).getBufferLayouts().get(1).getTypeBitWidth();
                bits = switch (type) {
                    case ArrowType.FixedSizeBinary binary -> Byte.SIZE * binary.getByteWidth();
                    case ArrowType.Decimal decimal -> decimal.getBitWidth();
                    default -> bits;
                };
                addBuffer(bytes(Math.ceilDiv(rows * bits, Byte.SIZE)));
            }
        }
    }

    private void addNulls(Field field, int rows) {
        boolean hasNulls = field.isNullable() && random.nextInt(4) > 0;
        byte[] bitmap = bytes(Math.ceilDiv(rows, Byte.SIZE));
        for (int i = 0; i < bitmap.length; i++) {
            bitmap[i] |= (byte) (hasNulls ? random.nextInt() : -1);
        }
        long nulls = IntStream.range(0, rows)
                .filter(row -> ((bitmap[row / 8] >> (row % 8)) & 1) == 0)
                .count();
        nodes.add(new ArrowFieldNode(rows, nulls));
        addBuffer(nulls == 0 && random.nextBoolean() ? new byte[0] : bitmap);
    }

    /** Returns the last offset. */
    private int addOffsets(int width, int rows, int lengthBound) {
        int[] offsets = new int[rows + 1];
        offsets[0] = random.nextInt(3);
        for (int row = 0; row < rows; row++) {
            offsets[row + 1] = offsets[row] + random.nextInt(lengthBound);
        }
        addIntegers(width, offsets);
        return offsets[rows];
    }

    private void addListViews(Field child, int width, int rows) {
        addIntegers(width, random.ints(rows, 0, rows + 1).toArray());
        addIntegers(width, random.ints(rows, 0, 4).toArray());
        add(child, rows + 3);
    }

    private void addViews(int rows) {
        List<byte[]> data = List.of(letters(100), letters(100));
        ByteBuffer views = ByteBuffer.allocate(16 * rows).order(LITTLE_ENDIAN);
        for (int row = 0; row < rows; row++) {
            int length = random.nextInt(30);
            int buffer = random.nextInt(data.size());
            int offset = random.nextInt(70);
            views.position(16 * row).putInt(length).put(data.get(buffer), offset, length <= 12 ? length : 4);
            if (length > 12) {
                views.putInt(buffer).putInt(offset);
            }
        }
        addBuffer(views.array());
        data.forEach(this::addBuffer);
        viewBufferCounts.add((long) data.size());
    }

    private void addUnion(Field field, ArrowType.Union union, int rows) {
        int[] children = random.ints(rows, 0, field.getChildren().size()).toArray();
        int[] used = new int[field.getChildren().size()];
        nodes.add(new ArrowFieldNode(rows, 0));
        addIntegers(
                1,
                IntStream.of(children).map(child -> union.getTypeIds()[child]).toArray());
        if (union.getMode() == UnionMode.Dense) {
            int[] offsets = new int[rows];
            for (int row = 0; row < rows; row++) {
                used[children[row]] += random.nextInt(1, 3);
                offsets[row] = used[children[row]] - 1;
            }
            addIntegers(4, offsets);
        }
        for (int child = 0; child < used.length; child++) {
            add(field.getChildren().get(child), union.getMode() == UnionMode.Dense ? used[child] : rows);
        }
    }

    private void addRuns(Field field, int rows) {
        Field endsField = field.getChildren().getFirst();
        int[] ends = IntStream.rangeClosed(1, rows)
                .filter(end -> end == rows || random.nextInt(3) == 0)
                .toArray();
        nodes.add(new ArrowFieldNode(rows, 0));
        addNulls(endsField, ends.length);
        addIntegers(((ArrowType.Int) endsField.getType()).getBitWidth() / Byte.SIZE, ends);
        add(field.getChildren().getLast(), ends.length);
    }

    private void addIntegers(int width, int[] values) {
        byte[] bytes = new byte[width * values.length];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) ((long) values[i / width] >> (Byte.SIZE * (i % width)));
        }
        addBuffer(bytes);
    }

    private void addBuffer(byte[] bytes) {
        ArrowBuf buffer = allocator.buffer(bytes.length);
        buffer.writeBytes(bytes);
        buffers.add(buffer.slice(0, bytes.length).writerIndex(bytes.length));
    }

    private byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    private byte[] letters(int count) {
        byte[] letters = new byte[count];
        for (int i = 0; i < count; i++) {
            letters[i] = (byte) random.nextInt('a', 'z');
        }
        return letters;
    }
}
