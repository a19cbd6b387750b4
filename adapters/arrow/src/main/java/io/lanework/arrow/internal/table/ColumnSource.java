package io.lanework.arrow.internal.table;

import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.key.DictionaryOrder;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.vector.DeclaredFields;
import io.lanework.arrow.internal.vector.VectorState;
import io.lanework.arrow.internal.vector.Vectors;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** The array behind a column, which all tables that are derived from it share: a caller's vector with its dictionary, or the adapter's own. */
final class ColumnSource {
    /** That of the values, with every dictionary decoded that is to be. */
    final Field field;

    /** The encoding of the values, if they come from an ordered dictionary. */
    final @Nullable DictionaryEncoding orderedBy;

    /** Makes the array, given a way to view a buffer. */
    private final Function<Function<ArrowBuf, MemorySegment>, ArrayData> view;

    private final List<VectorState> vectors;
    private volatile @Nullable DictionaryOrder order;

    private ColumnSource(Function<Function<ArrowBuf, MemorySegment>, ArrayData> view, List<VectorState> vectors) {
        this.view = view;
        this.vectors = vectors;
        ArrayData array = view.apply(Vectors::segment);
        field = Fields.decoded(array);
        ArrayData codes = array.withoutRuns();
        DictionaryEncoding encoding = codes.field().getDictionary();
        orderedBy = codes.dictionary() != null && encoding.isOrdered() ? encoding : null;
    }

    static ColumnSource of(ArrayData array) {
        return new ColumnSource(_ -> array, List.of());
    }

    /** @param nested the dictionaries to decode within the column, beside its own. Nothing checks that they stay as they are. */
    static ColumnSource of(
            Field declared, FieldVector vector, DictionaryProvider dictionaries, DictionaryProvider nested) {
        Field own = Fields.named(DeclaredFields.reconcile(declared, vector), vector.getName());
        DictionaryEncoding encoding = own.getDictionary();
        if (encoding == null) {
            return new ColumnSource(
                    memory -> Vectors.view(own, vector, nested, memory), List.of(new VectorState(own, vector)));
        }
        Dictionary dictionary = dictionaries.lookup(encoding.getId());
        if (dictionary == null) {
            throw new IllegalArgumentException("column '" + own.getName() + "' is encoded by dictionary "
                    + encoding.getId() + ", which is missing; pass its provider to ArrowTable.of");
        }
        FieldVector values = dictionary.getVector();
        Field valuesField = DeclaredFields.of(values);
        return new ColumnSource(
                memory -> Vectors.view(own, vector, Vectors.NO_DICTIONARIES, memory)
                        .withDictionary(Vectors.view(valuesField, values, nested, memory)),
                List.of(new VectorState(own, vector), new VectorState(valuesField, values)));
    }

    /** Throws unless the vectors are as they were. */
    void check() {
        for (VectorState vector : vectors) {
            if (!vector.isCurrent()) {
                throw new IllegalStateException("the vector of column '" + field.getName() + "'"
                        + (vectors.size() > 1 ? ", or its dictionary," : "")
                        + " has been closed, cleared, resized or loaded anew since it was viewed; keep it as it is while"
                        + " it is in use, or view it again");
            }
        }
    }

    /** The array, which is good until the call ends. */
    ArrayData array(Call call) {
        return call.once(this, ArrayData.class, () -> {
            call.read(this::check);
            ArrayData array = view.apply(call::retain);
            check(); // another thread may have reloaded the vector before its buffers were retained
            return array;
        });
    }

    /** The order of the values, which is worked out only once. */
    DictionaryOrder order(Supplier<DictionaryOrder> find) {
        DictionaryOrder known = order;
        if (known == null) {
            known = find.get();
            order = known;
        }
        return known;
    }
}
