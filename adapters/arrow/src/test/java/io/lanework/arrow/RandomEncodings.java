package io.lanework.arrow;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.RunEndEncodedVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** Encodes the columns of a batch at random, by Arrow's own means. It owns the vectors that it makes. */
final class RandomEncodings implements AutoCloseable {
    private final SplittableRandom random;
    private final BufferAllocator allocator;
    private final List<FieldVector> made = new ArrayList<>();

    RandomEncodings(SplittableRandom random, BufferAllocator allocator) {
        this.random = random;
        this.allocator = allocator;
    }

    /** The same rows, of which there are from 1 to 255. */
    ArrowTable of(VectorSchemaRoot plain) {
        var dictionaries = new DictionaryProvider.MapDictionaryProvider();
        List<FieldVector> vectors = plain.getFieldVectors().stream()
                .map(vector -> switch (random.nextInt(5)) {
                    case 0 -> vector;
                    case 1 -> runs(vector);
                    default -> dictionary(vector, dictionaries);
                })
                .toList();
        return ArrowTable.of(new VectorSchemaRoot(vectors), dictionaries);
    }

    /** Each row has an entry of its own, so entries repeat and are null. There may be many others, which no row uses. */
    private FieldVector dictionary(FieldVector plain, DictionaryProvider.MapDictionaryProvider dictionaries) {
        int rows = plain.getValueCount();
        int bits = Byte.SIZE << random.nextInt(4);
        boolean signed = random.nextBoolean() && (bits > Byte.SIZE || rows <= Byte.MAX_VALUE);
        int most = bits == Byte.SIZE ? (signed ? 128 : 256) : bits == Short.SIZE && !signed ? 34_000 : 5000;
        int[] sources = random.ints(random.nextBoolean() ? rows : most, 0, rows).toArray();
        int[] codes = random.ints(0, sources.length).distinct().limit(rows).toArray();
        DictionaryEncoding encoding = new DictionaryEncoding(made.size(), false, new ArrowType.Int(bits, signed));
        FieldVector indices =
                create(new Field(plain.getName(), new FieldType(true, encoding.getIndexType(), encoding), null));
        for (int row = 0; row < rows; row++) {
            sources[codes[row]] = row;
            if (!plain.isNull(row) || random.nextBoolean()) {
                ((BaseIntVector) indices).setWithPossibleTruncate(row, codes[row]);
            }
        }
        indices.setValueCount(rows);
        dictionaries.put(new Dictionary(copy(plain, sources, create(plain.getField())), encoding));
        return indices;
    }

    private FieldVector runs(FieldVector plain) {
        int rows = plain.getValueCount();
        int[] lastRows = IntStream.range(0, rows)
                .filter(row -> row == rows - 1 || !Objects.deepEquals(plain.getObject(row), plain.getObject(row + 1)))
                .toArray();
        Field ends = Field.notNullable("ends", new ArrowType.Int(Short.SIZE << random.nextInt(3), true));
        RunEndEncodedVector runs = (RunEndEncodedVector) create(new Field(
                plain.getName(), FieldType.nullable(new ArrowType.RunEndEncoded()), List.of(ends, plain.getField())));
        for (int run = 0; run < lastRows.length; run++) {
            ((BaseIntVector) runs.getRunEndsVector()).setWithPossibleTruncate(run, lastRows[run] + 1);
        }
        runs.getRunEndsVector().setValueCount(lastRows.length);
        copy(plain, lastRows, runs.getValuesVector());
        runs.setValueCount(rows);
        return runs;
    }

    private static FieldVector copy(FieldVector from, int[] rows, FieldVector to) {
        to.setInitialCapacity(rows.length);
        to.allocateNew(); // a vector of views does not grow for a null
        for (int i = 0; i < rows.length; i++) {
            to.copyFromSafe(rows[i], i, from);
        }
        to.setValueCount(rows.length);
        return to;
    }

    private FieldVector create(Field field) {
        made.add(field.createVector(allocator));
        return made.getLast();
    }

    @Override
    public void close() {
        made.forEach(FieldVector::close);
    }
}
