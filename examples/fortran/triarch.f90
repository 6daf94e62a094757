! Interfaces for <triarch/triarch.h>. Arrays are passed as c_ptr, so they may be on a device, and
! indices count from 0. A row is a Fortran column: values(width, count).
module triarch
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int32_t), parameter :: triarch_int32 = 3, triarch_int64 = 4
  integer(c_int32_t), parameter :: triarch_float32 = 9, triarch_float64 = 10

  type, bind(c) :: triarch_key_array
    type(c_ptr) :: data
    integer(c_int32_t) :: type
    integer(c_int32_t) :: descending = 0
    type(c_ptr) :: range = c_null_ptr
  end type

  type, bind(c) :: triarch_energy_arrays
    type(c_ptr) :: e_new, q_new, e_old, delvc, p_old, q_old, work, comp_half_step, p_half_step, &
                   p_new, bvc, pbvc, ql_old, qq_old, vnewc
  end type

  type, bind(c) :: triarch_energy_constants
    real(c_double) :: rho0, e_cut, emin, q_cut
  end type

  interface
    integer(c_int32_t) function triarch_malloc(pointer, bytes, context) bind(c)
      import
      type(c_ptr), intent(out) :: pointer
      integer(c_size_t), value :: bytes
      type(c_ptr), value :: context
    end function

    integer(c_int32_t) function triarch_free(pointer, context) bind(c)
      import
      type(c_ptr), value :: pointer, context
    end function

    integer(c_int32_t) function triarch_memcpy(to, from, bytes, context) bind(c)
      import
      type(c_ptr), value :: to, from, context
      integer(c_size_t), value :: bytes
    end function

    integer(c_int32_t) function triarch_argsort(order, order_type, count, keys, key_count, &
                                                context) bind(c)
      import
      type(c_ptr), value :: order, context
      integer(c_int32_t), value :: order_type
      integer(c_size_t), value :: count, key_count
      type(triarch_key_array), intent(in) :: keys(*)
    end function

    integer(c_int32_t) function triarch_sort_pairs(keys, key_type, values, value_size, count, &
                                                   bits, context) bind(c)
      import
      type(c_ptr), value :: keys, values, context
      integer(c_int32_t), value :: key_type, bits
      integer(c_size_t), value :: value_size, count
    end function

    integer(c_int32_t) function triarch_scatter_add(out, rows, index, index_type, values, type, &
                                                    count, width, flags, context) bind(c)
      import
      type(c_ptr), value :: out, index, values, context
      integer(c_int32_t), value :: index_type, type, flags
      integer(c_size_t), value :: rows, count, width
    end function

    integer(c_int32_t) function triarch_scatter_plan_create(plan, rows, index, index_type, count, &
                                                            context) bind(c)
      import
      type(c_ptr), intent(out) :: plan
      type(c_ptr), value :: index, context
      integer(c_int32_t), value :: index_type
      integer(c_size_t), value :: rows, count
    end function

    integer(c_int32_t) function triarch_scatter_plan_add(plan, out, rows, values, type, count, &
                                                         width, context) bind(c)
      import
      type(c_ptr), value :: plan, out, values, context
      integer(c_int32_t), value :: type
      integer(c_size_t), value :: rows, count, width
    end function

    subroutine triarch_scatter_plan_destroy(plan) bind(c)
      import
      type(c_ptr), value :: plan
    end subroutine

    integer(c_int32_t) function triarch_lulesh_energy(arrays, zones, constants, context) bind(c)
      import
      type(triarch_energy_arrays), intent(in) :: arrays
      integer(c_size_t), value :: zones
      type(triarch_energy_constants), intent(in) :: constants
      type(c_ptr), value :: context
    end function

    type(c_ptr) function triarch_last_error() bind(c)
      import
    end function
  end interface

contains

  ! Stops the program with the library's message if a call failed.
  subroutine triarch_check(status)
    use, intrinsic :: iso_fortran_env, only: error_unit
    integer(c_int32_t), intent(in) :: status
    character(kind=c_char), pointer :: text(:)
    integer :: length
    if (status == 0) return
    call c_f_pointer(triarch_last_error(), text, [huge(length)])
    length = 0
    do while (text(length + 1) /= c_null_char)
      length = length + 1
    end do
    write (error_unit, '(*(a))') text(:length)
    error stop
  end subroutine

end module
