// Owns the objects of gensched's C interface, and turns its errors into LLVM's.
#pragma once

#include <memory>

#include "gensched.h"
#include "llvm/Support/Error.h"

namespace gensched {

struct Free {
  void operator()(GenschedError *object) const { gensched_error_free(object); }
  void operator()(GenschedKernel *object) const { gensched_kernel_free(object); }
  void operator()(GenschedMachine *object) const { gensched_machine_free(object); }
  void operator()(GenschedResult *object) const { gensched_result_free(object); }
  void operator()(GenschedScheduler *object) const { gensched_scheduler_free(object); }
};

template <typename Object> using Owned = std::unique_ptr<Object, Free>;

inline llvm::Error failure(const llvm::Twine &cause) {
  return llvm::createStringError(llvm::inconvertibleErrorCode(), cause);
}

inline llvm::Error checked(GenschedError *error) {
  return error ? failure(gensched_error_message(Owned<GenschedError>(error).get())) : llvm::Error::success();
}

// Returns from the calling function if a call of the C interface fails.
#define GENSCHED_TRY(call)                                                                                             \
  do {                                                                                                                 \
    if (GenschedError *error = (call))                                                                                 \
      return checked(error);                                                                                           \
  } while (false)

// Calls a function that makes an object, and stores the object in `out`.
template <typename Object, typename Function, typename... Arguments>
GenschedError *make(Owned<Object> &out, Function function, Arguments... arguments) {
  Object *made = nullptr;
  GenschedError *error = function(arguments..., &made);
  out.reset(made);
  return error;
}

} // namespace gensched
