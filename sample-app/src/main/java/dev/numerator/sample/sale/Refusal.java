package dev.numerator.sample.sale;

import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;

/** Why a purchase was refused. The name is the answer's field reason. */
enum Refusal {
    NO_SUCH_SALE(HttpStatus.NOT_FOUND, "There is no such sale."),
    NOT_STARTED(HttpStatus.CONFLICT, "The sale has not started."),
    ENDED(HttpStatus.CONFLICT, "The sale is over."),
    WRONG_CODE(HttpStatus.FORBIDDEN, "That is not the sale's code."),
    BAD_QUANTITY(HttpStatus.BAD_REQUEST, "The quantity must be from 1 to the sale's limit per buyer."),
    ALREADY_BOUGHT(HttpStatus.CONFLICT, "You have already bought in this sale."),
    OUT_OF_STOCK(HttpStatus.CONFLICT, "Not enough is left.");

    private final HttpStatus status;
    private final String detail;

    Refusal(HttpStatus status, String detail) {
        this.status = status;
        this.detail = detail;
    }

    ProblemDetail problem() {
        ProblemDetail problem = ProblemDetail.forStatusAndDetail(status, detail);
        problem.setProperty("reason", name());
        return problem;
    }
}
