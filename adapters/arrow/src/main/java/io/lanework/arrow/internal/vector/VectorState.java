package io.lanework.arrow.internal.vector;

import io.lanework.arrow.internal.array.PhysicalLayout;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * The buffers and the value count that a vector and its children had at some time. Arrow Java puts other buffer objects in their
 * place whenever it closes, clears, reallocates, transfers or loads a vector, so a comparison tells whether a view is still good.
 */
public final class VectorState {
    private final FieldVector storage;
    private final PhysicalLayout layout;
    private final int valueCount;
    private final @Nullable ArrowBuf validity;
    private final ArrowBuf[] buffers;
    private final VectorState[] children;

    /** @param field from {@link DeclaredFields} */
    public VectorState(Field field, FieldVector vector) {
        storage = Vectors.storage(vector);
        layout = PhysicalLayout.of(field.getType());
        valueCount = storage.getValueCount();
        validity = layout.hasValidity() ? storage.getValidityBuffer() : null;
        buffers = Vectors.buffers(layout, storage).toArray(ArrowBuf[]::new);
        List<VectorState> states = new ArrayList<>();
        for (FieldVector child : Vectors.children(field, vector)) {
            states.add(new VectorState(field.getChildren().get(states.size()), child));
        }
        children = states.toArray(VectorState[]::new);
    }

    /** The buffers of a vector without values do not count: Arrow Java gives it an offset when it merely writes it out. */
    public boolean isCurrent() {
        boolean current = storage.getValueCount() == valueCount && (valueCount == 0 || hasSameBuffers());
        for (VectorState child : children) {
            current &= child.isCurrent();
        }
        return current;
    }

    private boolean hasSameBuffers() {
        List<ArrowBuf> now = Vectors.buffers(layout, storage);
        boolean same = validity == null || isSame(validity, storage.getValidityBuffer());
        for (int i = 0; i < buffers.length; i++) {
            same &= isSame(buffers[i], now.get(i));
        }
        return same;
    }

    @SuppressWarnings("ReferenceEquality") // a new buffer may have the address of a freed one
    private static boolean isSame(ArrowBuf before, ArrowBuf now) {
        return before == now && before.refCnt() > 0;
    }
}
