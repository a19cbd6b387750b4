/** Keys with their payloads, read a batch at a time: the form in which rows pass between modules. Not API. */
@NullMarked
package io.lanework.kernels.internal.batch;

import org.jspecify.annotations.NullMarked;
