package io.lanework.arrow.internal.table;

import io.lanework.arrow.internal.array.ArrayData;
import io.lanework.arrow.internal.array.Fields;
import io.lanework.arrow.internal.key.DictionaryOrder;
import io.lanework.arrow.internal.key.KeyConversions;
import io.lanework.arrow.internal.key.KeyTypes;
import io.lanework.arrow.internal.key.OrderMetadata;
import io.lanework.arrow.internal.memory.Call;
import io.lanework.arrow.internal.vector.DeclaredFields;
import io.lanework.arrow.internal.vector.VectorState;
import io.lanework.arrow.internal.vector.Vectors;
import io.lanework.kernels.Column;
import io.lanework.kernels.internal.column.ColumnData;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** The array behind a column, which all tables that are derived from it share: a caller's vector with its dictionary, or the adapter's own. */
final class ColumnSource {
    /**
     * The orders found so far, so that the many batches of one dictionary pay for it once. A key is the {@linkplain VectorState#token
     * token} of a dictionary, or the text in a field's metadata.
     */
    private static final Map<Object, DictionaryOrder> ORDERS = Collections.synchronizedMap(new WeakHashMap<>());

    /** That of the values, with every dictionary decoded that is to be. */
    final Field field;

    /** The encoding of the values, if they come from an ordered dictionary. */
    final @Nullable DictionaryEncoding orderedBy;

    private final ArrayData array;
    private final List<ArrowBuf> buffers;

    /** The column's, and then that of any dictionary. */
    private final List<VectorState> vectors;

    private volatile @Nullable DictionaryOrder order;

    ColumnSource(ArrayData array, List<ArrowBuf> buffers, List<VectorState> vectors) {
        this.array = array;
        this.buffers = buffers;
        this.vectors = vectors;
        field = Fields.decoded(array);
        ArrayData codes = array.withoutRuns();
        DictionaryEncoding encoding = codes.field().getDictionary();
        orderedBy = codes.dictionary() != null && encoding.isOrdered() ? encoding : null;
    }

    /** @param nested the dictionaries to decode within the column, beside its own. Nothing checks that they stay as they are. */
    static ColumnSource of(
            Field declared, FieldVector vector, DictionaryProvider dictionaries, DictionaryProvider nested) {
        List<ArrowBuf> buffers = new ArrayList<>();
        Field own = Fields.named(DeclaredFields.reconcile(declared, vector), vector.getName());
        VectorState state = new VectorState(own, vector);
        DictionaryEncoding encoding = own.getDictionary();
        if (encoding == null) {
            return new ColumnSource(Vectors.view(own, vector, nested, buffers), buffers, List.of(state));
        }
        Dictionary dictionary = dictionaries.lookup(encoding.getId());
        if (dictionary == null) {
            throw new IllegalArgumentException("column '" + own.getName() + "' is encoded by dictionary "
                    + encoding.getId() + ", which is missing; pass its provider to ArrowTable.of");
        }
        FieldVector values = dictionary.getVector();
        Field valuesField = DeclaredFields.of(values);
        List<VectorState> states = List.of(state, new VectorState(valuesField, values));
        ArrayData codes = Vectors.view(own, vector, Vectors.NO_DICTIONARIES, buffers);
        return new ColumnSource(
                codes.withDictionary(Vectors.view(valuesField, values, nested, buffers)), buffers, states);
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
            buffers.forEach(call::retain);
            check(); // another thread may have reloaded the vector before its buffers were retained
            return array;
        });
    }

    /** See {@link KeyConversions#stored}. */
    ColumnData stored(Call call) {
        return call.once(array(call), ColumnData.class, () -> KeyConversions.stored(array, call));
    }

    /** The order of the values, from their dictionary or else from the metadata of {@code described}. */
    DictionaryOrder order(Field described, ArrowType type, Call call) {
        DictionaryOrder known = order;
        if (known == null) {
            Object key = orderedBy == null ? OrderMetadata.textOf(described) : token();
            known = shared(key, type);
            if (known == null || (orderedBy != null && !known.holdsFor(stored(call), type, call))) {
                Column listed = key instanceof String text
                        ? OrderMetadata.read(text, KeyTypes.columnType(type), call)
                        : KeyConversions.values(stored(call).entries(), type, call);
                known = new DictionaryOrder(listed, call);
                ORDERS.put(key, known);
            }
            order = known;
        }
        return known;
    }

    /** As {@link #order}, but good only for a comparison with one constant, which takes less time to confirm. */
    DictionaryOrder orderAround(Object constant, Field described, ArrowType type, Call call) {
        DictionaryOrder known = orderedBy == null || order != null ? null : shared(token(), type);
        return known != null && known.holdsAround(constant, stored(call).entries(), type, call)
                ? known
                : order(described, type, call);
    }

    /** A dictionary within runs is not watched, and so shares no order. */
    private Object token() {
        return vectors.size() > 1 ? vectors.getLast().token() : new Object();
    }

    private static @Nullable DictionaryOrder shared(Object key, ArrowType type) {
        DictionaryOrder known = ORDERS.get(key);
        return known != null && known.entries.type() == KeyTypes.columnType(type) ? known : null;
    }
}
