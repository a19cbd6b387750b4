package io.lanework.arrow.internal.vector;

import io.lanework.arrow.internal.array.PhysicalLayout;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseVariableWidthViewVector;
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
        buffers = watchedBuffers().toArray(ArrowBuf[]::new);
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

    /** The buffers that views point into are only ever added to or dropped together, so the last one stands for all. */
    private List<ArrowBuf> watchedBuffers() {
        return storage instanceof BaseVariableWidthViewVector views
                        && !views.getDataBuffers().isEmpty()
                ? List.of(views.getDataBuffer(), views.getDataBuffers().getLast())
                : Vectors.buffers(layout, storage);
    }

    private boolean hasSameBuffers() {
        List<ArrowBuf> now = watchedBuffers();
        boolean same =
                now.size() == buffers.length && (validity == null || isSame(validity, storage.getValidityBuffer()));
        for (int i = 0; same && i < buffers.length; i++) {
            same = isSame(buffers[i], now.get(i));
        }
        return same;
    }

    /** An object that the vector has for as long as this state is current, and never again. It does not refer to the vector. */
    public Object token() {
        return buffers.length > 0 ? buffers[0] : children.length > 0 ? children[0].token() : new Object();
    }

    @SuppressWarnings("ReferenceEquality") // a new buffer may have the address of a freed one
    private static boolean isSame(ArrowBuf before, ArrowBuf now) {
        return before == now && before.refCnt() > 0;
    }
}
