package io.lanework.spark.internal.batch;

import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;

/** An iterator that makes its next element only when it is asked whether there is one, so that the last stays valid until then. */
public abstract class Cursor<T> implements java.util.Iterator<T> {
    private @Nullable T next;
    private boolean ended;

    /** The next element, or null after the last. */
    protected abstract @Nullable T advance();

    @Override
    public final boolean hasNext() {
        if (next == null && !ended) {
            next = advance();
            ended = next == null;
        }
        return !ended;
    }

    @Override
    public final T next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        T element = Objects.requireNonNull(next);
        next = null;
        return element;
    }

    public final Iterator<T> toScala() {
        return CollectionConverters.asScala(this);
    }
}
