package dev.numerator.entity;

import org.apache.ibatis.executor.Executor;
import org.apache.ibatis.mapping.MappedStatement;
import org.apache.ibatis.mapping.SqlCommandType;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.plugin.Intercepts;
import org.apache.ibatis.plugin.Invocation;
import org.apache.ibatis.plugin.Signature;
import org.springframework.util.ClassUtils;

/** Numbers what a MyBatis INSERT writes, before its SQL is built and before MyBatis-Plus assigns an id. */
@Intercepts(
        @Signature(
                type = Executor.class,
                method = "update",
                args = {MappedStatement.class, Object.class}))
final class InsertInterceptor implements Interceptor {

    private static final boolean PLUS = ClassUtils.isPresent(
            "com.baomidou.mybatisplus.extension.plugins.MybatisPlusInterceptor",
            InsertInterceptor.class.getClassLoader());

    private final EntityNumbering numbering;
    private final InsertedObjects inserted;

    InsertInterceptor(EntityNumbering numbering) {
        this.numbering = numbering;
        this.inserted = new InsertedObjects(numbering);
    }

    @Override
    public Object intercept(Invocation invocation) throws Throwable {
        MappedStatement statement = (MappedStatement) invocation.getArgs()[0];
        Object parameter = invocation.getArgs()[1];
        if (statement.getSqlCommandType() == SqlCommandType.INSERT && parameter != null) {
            for (Object entity : inserted.by(statement, parameter)) {
                if (PLUS) {
                    MyBatisPlusTables.raiseAboveLargestId(
                            numbering, entity.getClass(), statement, (Executor) invocation.getTarget());
                }
                numbering.fill(entity);
            }
        }
        return invocation.proceed();
    }
}
