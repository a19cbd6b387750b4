package io.lanework.bench;

import io.lanework.kernels.KernelGroup;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The kernels that {@link Timed} warms up before a benchmark. */
@Inherited
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
public @interface WarmsUp {
    KernelGroup[] value();
}
