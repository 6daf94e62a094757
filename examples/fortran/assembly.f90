! Adds the fluxes of six faces into three cells, on whichever device has a module installed. An
! OpenMP code would pass c_loc of its own arrays inside `target data use_device_addr`.
program assembly
  use triarch
  implicit none

  integer(c_size_t), parameter :: faces = 6, cells = 3, width = 2
  type(c_ptr), parameter :: anywhere = c_null_ptr
  integer(c_int32_t), target :: cell_of(faces) = [2, 0, 1, 0, 2, 2], order(faces) = 0
  real(c_double), target :: flux(width, faces), total(width, cells) = 0, nothing(width, cells) = 0
  type(c_ptr) :: d_cell_of, d_order, d_flux, d_total, d_zero, plan
  integer :: f

  flux = reshape([(real(f, c_double), -1.0_c_double, f=1, faces)], shape(flux))
  d_cell_of = on_device(c_loc(cell_of), c_sizeof(cell_of))
  d_order = on_device(c_loc(order), c_sizeof(order))
  d_flux = on_device(c_loc(flux), c_sizeof(flux))
  d_total = on_device(c_loc(total), c_sizeof(total))
  d_zero = on_device(c_loc(nothing), c_sizeof(nothing))

  call triarch_check(triarch_argsort(d_order, triarch_int32, faces, &
                                     [triarch_key_array(d_cell_of, triarch_int32)], 1_c_size_t, &
                                     anywhere))
  call triarch_check(triarch_memcpy(c_loc(order), d_order, c_sizeof(order), anywhere))
  print '(a, *(1x, i0))', 'faces by cell:', order + 1

  call triarch_check(triarch_scatter_add(d_total, cells, d_cell_of, triarch_int32, d_flux, &
                                         triarch_float64, faces, width, 0, anywhere))
  call show('added once:')

  ! For many time steps: put the faces in order, and plan.
  call triarch_check(triarch_sort_pairs(d_cell_of, triarch_int32, d_flux, c_sizeof(flux)/faces, &
                                        faces, 2, anywhere))
  call triarch_check(triarch_scatter_plan_create(plan, cells, d_cell_of, triarch_int32, faces, &
                                                 anywhere))
  call triarch_check(triarch_scatter_plan_add(plan, d_total, cells, d_flux, triarch_float64, &
                                              faces, width, anywhere))
  call triarch_scatter_plan_destroy(plan)
  call show('added twice:')

  ! With all else zero, the update only holds the energy to its least value.
  call triarch_check(triarch_lulesh_energy( &
                     triarch_energy_arrays(d_total, d_zero, d_total, d_zero, d_zero, d_zero, d_zero, &
                                           d_zero, d_zero, d_zero, d_zero, d_zero, d_zero, d_zero, &
                                           d_zero), &
                     width*cells, triarch_energy_constants(1, 0, -3, 0), anywhere))
  call show('as energies:')

  call triarch_check(triarch_free(d_cell_of, anywhere))
  call triarch_check(triarch_free(d_order, anywhere))
  call triarch_check(triarch_free(d_flux, anywhere))
  call triarch_check(triarch_free(d_total, anywhere))
  call triarch_check(triarch_free(d_zero, anywhere))

contains

  type(c_ptr) function on_device(host, bytes)
    type(c_ptr), intent(in) :: host
    integer(c_size_t), intent(in) :: bytes
    type(c_ptr) :: memory
    call triarch_check(triarch_malloc(memory, bytes, anywhere))
    call triarch_check(triarch_memcpy(memory, host, bytes, anywhere))
    on_device = memory
  end function

  subroutine show(label)
    character(*), intent(in) :: label
    call triarch_check(triarch_memcpy(c_loc(total), d_total, c_sizeof(total), anywhere))
    print '(a, *(1x, i0))', label, nint(total)
  end subroutine

end program
